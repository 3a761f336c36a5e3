"""The games. Start with `game.py`, which has the interface, and then read `tictactoe.py`.

Each game's file has its rules first and its picture last. The other files are shared by the games.
"""
