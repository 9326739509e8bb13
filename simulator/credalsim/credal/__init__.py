"""Credal sets and what follows from them: intervals, set bounds, rankings, explanations and measures."""
