"""Other tools' OCR files, written again with a font on each word."""
