"""From a page to the places of its lines."""
