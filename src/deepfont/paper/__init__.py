"""The DeepFont paper: its synthetic images, its classifier, and their training and evaluation."""
