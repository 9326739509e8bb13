"""From the files that people have to a scenario that runs."""
