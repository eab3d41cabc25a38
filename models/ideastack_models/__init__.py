"""Texts in, groups out: encoders, methods and names."""
