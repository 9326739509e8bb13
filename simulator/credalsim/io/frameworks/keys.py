"""The keys that say how to read a framework's file."""

from typing import Annotated, Any

from credalsim.io.blocks import Block, Name, one_of

Meaning = Annotated[str, one_of("relation", ("attack", "support", "none"))]


class FrameworkFile(Block):
    """The keys of a scenario's `framework`."""

    file: Any = None
    sheet: str | None = None
    """The workbook's sheet."""
    source: str | None = None
    """The title of the column with each link's source, or its number in a file with no header."""
    target: str | None = None
    """The title of the column with each link's target, or its number in a file with no header."""
    relation: str | None = None
    """The column, or the attribute in GraphML, that says whether a link attacks or supports."""
    weight: str | None = None
    """The column or attribute with each link's weight, or `none` to leave the weights out."""
    links: Annotated[str, one_of("relation", ("attack", "support"))] | None = None
    """What a link is where the file does not say."""
    labels: dict[Any, Meaning] = {}
    """What the file's own words or colours for relations mean."""
    ignore: list[Name] = []
    """The statements of a Pol.is export to leave out."""

    @property
    def numbers_the_ends(self) -> bool:
        """Whether `source` and `target` count the columns from 1, which says that there is no header."""
        return all(
            end is not None and end.isdecimal() and not end.startswith("0") for end in (self.source, self.target)
        )
