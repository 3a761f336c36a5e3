"""What only Othello has: its evaluations, its opening book, and the engine as a player."""
