"""Boards as SVG, one game a file. Each has a `board`, and a `thumbnail` for tree nodes."""
