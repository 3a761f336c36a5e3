"""Exercises, homework for a class, and grades."""
