"""Turning what users type and save into values, and collecting their mistakes. Nothing here knows a scenario's keys."""
