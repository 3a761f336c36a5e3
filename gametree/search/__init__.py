"""The algorithms, one a file. Start with `minimax.py`, then `alphabeta.py`."""
