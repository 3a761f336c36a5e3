"""Still pictures of a tree. `build.py` decides what one shows, and the other files draw it."""
