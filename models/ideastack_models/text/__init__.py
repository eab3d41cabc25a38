"""What is read from a text without an encoder."""
