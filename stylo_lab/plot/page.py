"""The page that a figure is laid out for. Type keeps its size on a narrow page, and the layout gives way."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import Collection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from ..core.metadata import column

NARROWEST_CM, WIDEST_CM = 6, 60


@dataclass(frozen=True)
class Page:
    width_cm: float | None = None
    labels: str | None = None  # the metadata column that names the texts
    caption: bool = True

    def __post_init__(self) -> None:
        if self.width_cm is not None and not NARROWEST_CM <= self.width_cm <= WIDEST_CM:
            raise ValueError(
                f"The width must be from {NARROWEST_CM} to {WIDEST_CM} cm, not {self.width_cm!r}."
            )

    @property
    def inches(self) -> float | None:
        return self.width_cm and self.width_cm / 2.54

    @property
    def narrow(self) -> bool:
        return self.width_cm is not None and self.width_cm < 15

    def room(self, most: int) -> int:
        """How many characters a label beside a plot may have."""
        return most if self.width_cm is None else min(most, int(2.6 * self.width_cm))

    def names(self, meta: pd.DataFrame) -> pd.Series:
        if (offered := columns_offered.get()) is not None:
            offered += map(str, meta.columns)
        own = pd.Series(meta.index, meta.index, dtype=object)
        return own if self.labels is None else column(meta, self.labels).astype(object).fillna(own).map(str)


# A live view learns here which columns could name the texts of its figure.
columns_offered: ContextVar[list[str] | None] = ContextVar("columns_offered", default=None)
_page: ContextVar[Page | None] = ContextVar("page", default=None)


def page() -> Page:
    return _page.get() or Page()


@contextmanager
def on_page(wanted: Page) -> Iterator[None]:
    token = _page.set(wanted)
    try:
        yield
    finally:
        _page.reset(token)


def _greys(colours: Any) -> np.ndarray:
    rgba = to_rgba_array(colours).copy()
    rgba[:, :3] = (rgba[:, :3] @ [0.299, 0.587, 0.114])[:, None]
    return rgba


def turn_grey(figure: Figure) -> None:
    """Every group also has a marker, a dash or a hatching of its own, so nothing is lost."""
    for artist in figure.findobj():
        if isinstance(artist, Text):
            artist.set_color(tuple(_greys(artist.get_color())[0]))
        elif isinstance(artist, Line2D):
            for part in ("color", "markerfacecolor", "markeredgecolor"):
                artist.set(**{part: tuple(_greys(getattr(artist, f"get_{part}")())[:1].ravel()) or "none"})
        elif isinstance(artist, Collection) and artist.get_array() is not None:
            artist.set_cmap(ListedColormap(_greys(artist.get_cmap()(np.linspace(0, 1, 256)))))
        elif isinstance(artist, Collection):
            artist.set(facecolor=_greys(artist.get_facecolor()), edgecolor=_greys(artist.get_edgecolor()))
        elif isinstance(artist, Patch):
            artist.set(
                facecolor=tuple(_greys(artist.get_facecolor())[0]),
                edgecolor=tuple(_greys(artist.get_edgecolor())[0]),
            )
