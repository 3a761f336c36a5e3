"""Comparing searches: in a table, by depth, and side by side."""
