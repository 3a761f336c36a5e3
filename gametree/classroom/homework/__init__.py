"""Homework for a class, from the roster to the grades.

`gametree assign` reads a `roster`, records an `assignment`, and writes `handouts`, with a `pdf`.
`gametree grade` reads the `uploads`, finds the answer in each `submission`, does the `grading`,
and writes a `gradebook`. Both commands write their files through `output`.
"""
