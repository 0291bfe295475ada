"""From what was read in a line to ranked fonts."""
