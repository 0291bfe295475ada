"""From lines to words and their evidence, in batches. Nothing here knows a catalog."""
