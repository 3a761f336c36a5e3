"""What each thread has to itself."""

import numpy as np

WORKER = np.dtype(
    [
        ("nodes", np.int64),  # how many positions it has visited
        ("stop", np.int64),  # set from outside, to make it give up
        # A list of moves for each number of empty squares, so one for each node on the path.
        # A move that is put off is listed twice.
        ("moves", np.int32, (65, 128)),
    ]
)
