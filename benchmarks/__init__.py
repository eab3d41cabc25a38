"""Measurements of the product. docs/performance.md says how to run each."""
