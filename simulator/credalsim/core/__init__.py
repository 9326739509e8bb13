"""The mathematics of one step, on arrays."""
