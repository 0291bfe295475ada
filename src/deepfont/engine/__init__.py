"""From a page to its fonts."""
