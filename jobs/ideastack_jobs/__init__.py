"""The Redis store of jobs, its queues and the settings."""
