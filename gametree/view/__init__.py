"""Views of a trace: the stepper, figures and exported files."""
