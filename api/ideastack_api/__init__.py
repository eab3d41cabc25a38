"""Flask routes, event streams and the board."""
