"""What a `Tree` is made from. Every reader gives a `Draft`, and `build` fills in its gaps."""
