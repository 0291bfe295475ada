"""Downloading open fonts, and installing them."""
