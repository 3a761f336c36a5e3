"""Recording a search, and what follows from the record: bounds, cutoffs, steps, sentences."""
