"""Checking a student's own search function: one in a notebook, or those of a whole class."""
