"""The stages that take a page to its fonts, and the public calls that run them."""
