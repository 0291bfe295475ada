"""A model's folder: its manifest, and running its networks."""
