"""Celery tasks, the clock and the autoscaler."""
