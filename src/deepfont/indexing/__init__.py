"""From a user's font files, pictures and PDFs to a catalog."""
