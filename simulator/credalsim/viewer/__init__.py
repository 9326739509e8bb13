"""Runs and sweeps in the browser: the saved report and the live dashboard."""
