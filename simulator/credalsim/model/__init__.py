"""The Mesa model, and what records it."""
