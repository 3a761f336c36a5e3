"""Rules and notation, one game a file."""
