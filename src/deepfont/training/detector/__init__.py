"""Training the text detector, on pages that we compose."""
