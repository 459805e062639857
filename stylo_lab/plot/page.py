"""The page that a figure is laid out for. Type keeps its size on a narrow page, and the layout gives way."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import pandas as pd

from ..core.metadata import get_labels

NARROWEST_CM = 6
WIDEST_CM = 60
_NARROW_BELOW_CM = 15
_CM_PER_INCH = 2.54
_LABEL_CHARACTERS_PER_CM = 2.6  # of the whole page's width


@dataclass(frozen=True)
class Page:
    """The options of `save` that a figure must be drawn anew for."""

    width_cm: float | None = None  # None lets each plot choose its own size
    labels: str | None = None  # the metadata column that names the texts
    caption: bool = True

    def __post_init__(self) -> None:
        if self.width_cm is not None and not NARROWEST_CM <= self.width_cm <= WIDEST_CM:
            raise ValueError(
                f"The width must be from {NARROWEST_CM} to {WIDEST_CM} cm, not {self.width_cm!r}."
            )

    @property
    def width_inches(self) -> float | None:
        if self.width_cm is None:
            return None
        return self.width_cm / _CM_PER_INCH

    @property
    def is_narrow(self) -> bool:
        return self.width_cm is not None and self.width_cm < _NARROW_BELOW_CM

    def limit_label_length(self, max_length: int) -> int:
        """Lower the number of characters of a label beside a plot to what the page has room for."""
        if self.width_cm is None:
            return max_length
        return min(max_length, int(_LABEL_CHARACTERS_PER_CM * self.width_cm))

    def name_texts(self, meta: pd.DataFrame) -> pd.Series:
        """Give each text the name to print: its value in the column `labels`, or else its own name."""
        offered = columns_offered.get()
        if offered is not None:
            offered.extend(str(name) for name in meta.columns)
        own_names = pd.Series(meta.index, index=meta.index, dtype=object)
        if self.labels is None:
            return own_names
        chosen_names = get_labels(meta, self.labels).astype(object)
        return chosen_names.fillna(own_names).map(str)


DEFAULT_PAGE = Page()
_current_page: ContextVar[Page] = ContextVar("page", default=DEFAULT_PAGE)
# A live view learns here which columns could name the texts of its figure.
columns_offered: ContextVar[list[str] | None] = ContextVar("columns_offered", default=None)


def get_page() -> Page:
    """Get the page that figures are now laid out for."""
    return _current_page.get()


@contextmanager
def on_page(page: Page) -> Iterator[None]:
    """Lay out for this page whatever is drawn inside the `with` block."""
    token = _current_page.set(page)
    try:
        yield
    finally:
        _current_page.reset(token)
