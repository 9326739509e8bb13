"""Simulate deliberation under uncertainty, with credal sets on argumentation frameworks."""

import lazy_loader

# The names in __init__.pyi are imported on first use, because Mesa, pandas and matplotlib each take up to a second.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
