"""Naming fonts with the classifier of the DeepFont paper."""
