"""Judges, which read two texts and say whether they belong together."""
