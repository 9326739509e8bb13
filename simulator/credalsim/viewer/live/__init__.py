"""The dashboard: the page, fed by a live model."""
