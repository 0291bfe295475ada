"""From evidence to faces: search, calibration, splitting and grouping."""
