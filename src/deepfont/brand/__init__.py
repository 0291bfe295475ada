"""Checking that text is set in a brand's fonts."""
