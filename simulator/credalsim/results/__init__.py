"""Runs: their tables, in memory or in a folder."""
