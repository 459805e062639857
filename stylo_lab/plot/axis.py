"""Axis labels and logarithmic ticks that several plots share."""

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

_AXIS_LABELS = {
    "n_mfw": "most frequent features (nMFW)",
    "p": "Minkowski exponent p",
    "ari": "adjusted Rand index",
    "alone": "share of the variation",
    "unique": "share of the variation, beside the other factors",
    "errors": "clustering errors",
    "length": "length of the passage (words, or the table's own units)",
}


def spell_out(name: str) -> str:
    """Turn the name of one of our columns into an axis label. Any other name stays as it is."""
    return _AXIS_LABELS.get(name, name)


def show_as_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}%"))


def choose_log_locator(low: float, high: float, max_ratio: float) -> LogLocator:
    """Tick at 1, 2, 5, 10 and so on, or only at powers of ten if `high / low` is over `max_ratio`."""
    if high / low > max_ratio:
        return LogLocator(subs=(1,))
    return LogLocator(subs=(1, 2, 5))


def set_log_ticks(ax: Axes, locator: LogLocator, number_format: str) -> None:
    """Label a logarithmic x axis with plain numbers in place of powers, and without minor ticks."""
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format(value, number_format)))
    ax.xaxis.set_minor_locator(NullLocator())
