"""From images and PDFs to pages."""
