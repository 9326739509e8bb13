"""What the page shows of a run, as one frame for each step."""
