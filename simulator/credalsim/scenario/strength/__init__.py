"""How arguments are weighed: the strength semantics, and the conditionals that it may read."""
