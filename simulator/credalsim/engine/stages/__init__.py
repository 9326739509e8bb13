"""The stages of a step, which change the state. `simulation.STAGES` gives their order."""
