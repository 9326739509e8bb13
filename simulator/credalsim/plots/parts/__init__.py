"""What the figures and the report are made from."""
