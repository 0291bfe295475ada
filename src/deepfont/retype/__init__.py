"""Setting a picture's text again in its own fonts, so that its words can be changed."""
