"""Results in, figures out. Nothing here fits a model."""
