"""PDFs as pages."""
