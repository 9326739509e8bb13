"""A simulation: its state, the stages that change it, and the observers that log it."""
