"""Many inputs at once: listing them, running them on cores or on Ray, and resuming."""
