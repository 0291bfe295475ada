"""Adding fonts to another program's OCR output."""
