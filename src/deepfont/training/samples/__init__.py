"""Drawing lines as they are found in real pictures."""
