"""Figures of results. Each plot takes `ax=` and returns it, and prints the steps behind it."""

from .along import breaks, rolling, segments
from .attributions import coloured, evidence, reliability, tippett
from .bar_charts import bars, contributions, factors, profile, zeta
from .dates import dates, trend
from .figures import panels
from .heat_map import heatmap
from .line_charts import curves
from .maps import network, projection, scatter
from .margins import footnote
from .matrices import grid
from .saving import save
from .text_lengths import lengths
from .trees import consensus_tree, dendrogram

__all__ = [
    "bars",
    "breaks",
    "coloured",
    "consensus_tree",
    "contributions",
    "curves",
    "dates",
    "dendrogram",
    "evidence",
    "factors",
    "footnote",
    "grid",
    "heatmap",
    "lengths",
    "network",
    "panels",
    "profile",
    "projection",
    "reliability",
    "rolling",
    "save",
    "scatter",
    "segments",
    "tippett",
    "trend",
    "zeta",
]
