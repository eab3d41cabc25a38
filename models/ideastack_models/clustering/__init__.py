"""The textbook steps that the methods are built from."""
