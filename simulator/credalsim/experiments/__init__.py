"""All that runs many simulations."""
