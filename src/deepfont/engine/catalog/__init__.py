"""The descriptors of the faces that can be named, and their file."""
