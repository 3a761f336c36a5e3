"""Checking a search function that a student wrote.

Start with `checker`. It runs the function on the trees of `trials`, judges each run by a `rubric`,
lets `diagnose` name the mistake, and returns a `report`. For a whole class, `batch` starts one
`worker` process for each submission.
"""
