"""What students have done: the stored format, the scores derived from it, and the gradebook."""
