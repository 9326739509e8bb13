"""Fitting the rules to the rounds of real panels."""
