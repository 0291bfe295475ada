"""Synthetic images of text, with the paper's augmentations."""
