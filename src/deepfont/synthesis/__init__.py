"""Text, rendering and augmentation: the one renderer for training and indexing."""
