"""The house style: the Matplotlib rcParams under which every figure is drawn and saved."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler

from .colours import COLOURS

_FALLBACK_FONTS = (
    "Noto Sans",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "Noto Sans CJK JP",
    "Nirmala UI",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Leelawadee UI",
    "Arial Unicode MS",
)
_INSTALLED_FONTS = {font.name for font in fontManager.ttflist}
_INSTALLED_FALLBACKS = [name for name in _FALLBACK_FONTS if name in _INSTALLED_FONTS]
FONT_FAMILY = ["DejaVu Sans", *_INSTALLED_FALLBACKS, "sans-serif"]
_RC_PARAMS: Any = {
    "font.family": FONT_FAMILY,
    "font.size": 9,
    "text.parse_math": False,  # a user's $ is a dollar sign
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "figure.facecolor": "white",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,
    "svg.hashsalt": "stylo_lab",
}
Options = ParamSpec("Options")
Result = TypeVar("Result")


@contextmanager
def house_style(extra: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Set our rcParams, and any `extra` ones, for the length of a `with` block.

    Matplotlib's rc_context would also undo Jupyter's switch to inline figures if that happened inside it.
    """
    params = dict(_RC_PARAMS)
    if extra is not None:
        params.update(extra)
    previous = {key: mpl.rcParams[key] for key in params}
    mpl.rcParams.update(params)
    try:
        yield
    finally:
        mpl.rcParams.update(previous)


def styled(draw: Callable[Options, Result]) -> Callable[Options, Result]:
    """Decorate a function to draw in the house style."""

    @wraps(draw)
    def with_style(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        with house_style():
            return draw(*args, **kwargs)

    return with_style
