"""Font files, their faces and their names."""
