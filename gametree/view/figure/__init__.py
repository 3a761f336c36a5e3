"""Still pictures of a tree: `build` says what is in one, and the other files draw it."""
