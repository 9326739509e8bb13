"""The cache under its earlier name."""

from credalsim.engine.options import new_cache as Shelf  # noqa: N812

__all__ = ["Shelf"]
