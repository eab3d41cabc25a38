"""What the words of an answer say that its vector does not."""
