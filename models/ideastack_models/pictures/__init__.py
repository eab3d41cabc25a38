"""Pictures for a result's `details`, as self-contained SVG."""
