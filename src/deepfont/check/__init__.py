"""Checking that all the text in some files is in a brand's fonts."""
