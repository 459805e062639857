"""What a spare kernel does while it waits for its page."""

import matplotlib.pyplot as plt

import stylo_lab as sl

from ..rendering.markup import render_figure


def warm_up() -> None:
    """Import every stage, and draw once, which loads the fonts."""
    for module in (sl, sl.plot):
        for name in module.__all__:
            getattr(module, name)
    d = sl.distances(sl.count(sl.example_corpus(words=100)))
    render_figure(sl.plot.dendrogram(d, scores=sl.score(d)))
    plt.close("all")
