"""From files and Python objects to a checked scenario."""
