"""Training the second encoder, which reads Cyrillic, Greek and CJK."""
