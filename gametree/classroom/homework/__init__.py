"""Homework for a class, from the roster to the grades."""
