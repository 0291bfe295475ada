"""From evidence to faces and their probabilities."""
