"""What an operator sets: the settings, and the logs."""
