"""From a line crop to a strip, and from a strip to described columns."""
