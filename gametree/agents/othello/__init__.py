"""What an Othello player knows: how to judge a position, and how games have begun."""
