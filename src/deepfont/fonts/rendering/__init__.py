"""The one renderer, for training, indexing and synthetic images."""
