"""Teaching the color encoders to give the gray encoder's descriptors, whatever the lettering."""
