"""What a PDF itself says about the fonts of its text."""
