"""From lines to words, with the evidence of their faces."""
