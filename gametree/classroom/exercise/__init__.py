"""A tree to search by hand: reading an answer, marking it, and giving feedback."""
