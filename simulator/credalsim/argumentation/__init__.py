"""Frameworks, their extensions and their gradual strengths."""
