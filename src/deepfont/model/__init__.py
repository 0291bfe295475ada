"""A model's folder: its manifest, and opening its networks."""
