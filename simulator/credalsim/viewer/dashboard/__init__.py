"""A live view of a scenario in the browser, on Mesa's SolaraViz."""
