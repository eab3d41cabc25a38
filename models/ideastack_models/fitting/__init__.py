"""Fits the agreement elbow's weights for an encoder, from rooms that people have grouped."""
