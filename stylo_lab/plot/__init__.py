"""Figures of results. Each plot takes `ax=` and returns it, and prints the steps behind it."""

from .along import rolling, segments
from .attributions import coloured, evidence, reliability, tippett, zeta
from .charts import bars, contributions, curves, lengths, profile
from .maps import network, projection, scatter
from .matrices import grid, heatmap
from .saving import save
from .style import footnote, panels
from .trees import consensus_tree, dendrogram

__all__ = [
    "bars",
    "coloured",
    "consensus_tree",
    "contributions",
    "curves",
    "dendrogram",
    "evidence",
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
