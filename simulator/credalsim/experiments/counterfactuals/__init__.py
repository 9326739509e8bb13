"""What would have changed a deliberation, found by running the alternatives on the same seeds."""
