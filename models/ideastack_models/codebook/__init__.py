"""Coding answers by the examples of seeded groups."""
