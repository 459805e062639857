"""Figures of results. Each plot takes `ax=` and returns it, and prints the steps behind it."""

from .along import rolling, segments
from .attributions import coloured, evidence, reliability, tippett
from .bar_charts import bars, contributions, factors, profile, zeta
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
    "coloured",
    "consensus_tree",
    "contributions",
    "curves",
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
    "zeta",
]
