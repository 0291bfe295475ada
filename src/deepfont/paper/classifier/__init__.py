"""Naming fonts with a trained DeepFont classifier."""
