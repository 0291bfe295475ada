"""The reports of a brand check."""
