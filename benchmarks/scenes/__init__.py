"""Labelled pictures for the accuracy benchmark, drawn by Chromium, which training never uses.

A scene is a function that takes a seeded generator and returns HTML. Its name is its kind.
"""
