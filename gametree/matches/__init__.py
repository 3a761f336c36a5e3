"""Games between players: on a board in a notebook, in a terminal, or in a tournament."""
