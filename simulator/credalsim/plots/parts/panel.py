"""A stand-in for `Axes` on a page that is only saved. Making and drawing sixty `Axes` takes half a second."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, BboxTransform, BboxTransformTo, Transform, TransformedBbox


class LightAxes(Artist):
    """A rectangle of the figure with fixed limits, and the artists in it. Its names are those of `Axes`."""

    def __init__(self, figure: Figure, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
        super().__init__()
        self._place = Bbox.unit()
        self._artists: list[Artist] = []
        self.bbox = TransformedBbox(self._place, figure.transFigure)
        self.transAxes: Transform = BboxTransformTo(self.bbox)
        self.transData: Transform = BboxTransform(Bbox.from_extents(xlim[0], ylim[0], xlim[1], ylim[1]), self.bbox)
        figure.add_artist(self)

    def set_position(self, bounds: Sequence[float]) -> None:
        """Left, bottom, width and height, as shares of the figure."""
        self._place.set(Bbox.from_bounds(*bounds))

    def add_artist(self, artist: Artist) -> Artist:
        """By default it is in the data's coordinates."""
        artist.set_figure(self.figure)
        artist.set_clip_box(self.bbox)
        if not artist.is_transform_set():
            artist.set_transform(self.transData)
        self._artists.append(artist)
        return artist

    def draw(self, renderer: RendererBase) -> None:
        """From the back to the front."""
        for artist in sorted(self._artists, key=Artist.get_zorder):
            artist.draw(renderer)


Panel = Axes | LightAxes
