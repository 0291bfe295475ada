"""Other tools' OCR files: hOCR, ALTO and Tesseract's TSV, as pages of words."""
