"""What the page shows of a sweep."""
