"""Reading hOCR, ALTO and Tesseract's TSV."""
