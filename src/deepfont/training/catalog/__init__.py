"""The built-in catalog's other cuts, other scripts and pictured faces."""
