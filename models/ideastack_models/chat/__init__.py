"""The operator's chat model: one client, what it is shown, and checks on what it replies."""
