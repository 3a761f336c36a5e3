"""From a running search to a timeline that a view can draw.

record       writes down each call of the search, as one of the `rows`
visits       reads a row as a `Visit`, and finds the cause of a cut; `bounds` says what is proved
steps        puts the visits' events in order
narration/   gives each step its sentence, its line of pseudocode and its arrow
timeline     is the interface that views read
recursive    implements it for our searches, on what `depth_first` shares with students' code
trace        is the public `Trace`
"""
