"""Training the glyph encoder."""
