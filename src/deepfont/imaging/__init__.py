"""Pixels, frames and ink: the pieces that every stage shares."""
