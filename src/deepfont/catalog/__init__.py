"""The stored index of faces and their glyph descriptors."""
