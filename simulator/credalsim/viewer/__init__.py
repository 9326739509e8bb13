"""The one browser page: saved as a report, or served from a live model."""
