"""Finds the text of a launch that could load on demand, and where it should go."""
