"""Tables of opinions."""
