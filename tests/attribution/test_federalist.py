"""The Federalist and the presidents' speeches, from the bundled counts."""

import numpy as np

import stylo_lab as sl

PAPERS = sl.load_counts("federalist")
KNOWN = PAPERS.subset(PAPERS.meta.author.isin(["Hamilton", "Madison", "Jay"]))
DISPUTED = PAPERS.subset(PAPERS.meta.author == "disputed")


def test_the_disputed_papers_go_to_madison():
    assert set(sl.attribute(KNOWN, DISPUTED).verdicts.nearest) == {"Madison"}


def test_speeches_as_background_support_neither_hamilton_nor_jay_for_madisons_paper():
    speeches = sl.load_counts("speeches")
    others = speeches.subset(speeches.meta.year.between(1817, 1860))
    ratios = sl.likelihood_ratio(KNOWN, DISPUTED.subset("federalist_51"), others).log10_lr
    assert (ratios[["Hamilton", "Jay"]] < np.log10(2)).all(axis=None)
