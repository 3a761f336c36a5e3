"""The parts of `gt.tournament`: who plays whom, one game, where it is played, and the results."""
