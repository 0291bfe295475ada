"""From a file to upright pixels, and from pixels to a line of ink."""
