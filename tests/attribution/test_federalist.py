"""The Federalist and the presidents' speeches, from the bundled counts."""

import numpy as np

import stylo_lab as sl

PAPERS = sl.load_counts("federalist")
KNOWN = PAPERS.subset(PAPERS.meta.author.isin(["Hamilton", "Madison", "Jay"]))
DISPUTED = PAPERS.subset(PAPERS.meta.author == "disputed")


def test_the_disputed_papers_go_to_madison():
    verdicts = sl.attribute(KNOWN, DISPUTED).verdicts
    assert set(verdicts.nearest) == {"Madison"} and (verdicts["among candidates"] >= 0.9).sum() >= 9


def test_the_ratios_speak_for_madison_and_against_the_others():
    speeches = sl.load_counts("speeches")
    others = speeches.subset(
        speeches.meta.year.between(1797, 1860) & (speeches.meta.author != "James Madison")
    )
    ratios = sl.likelihood_ratio(KNOWN, DISPUTED, others).log10_lr
    assert (ratios["Madison"] > 0).all() and ratios["Madison"].median() > 1
    assert (ratios[["Hamilton", "Jay"]].median() < 0).all() and (ratios[["Hamilton", "Jay"]] < 1).all(
        axis=None
    )
    assert (ratios.loc["federalist_51", ["Hamilton", "Jay"]] < np.log10(2)).all()


def test_shelf_numbers_that_pass_for_years_move_no_probability():
    def shelve(papers):
        return sl.relabel(papers, year=dict(zip(papers.meta.index, range(1100, 2100, 13))))

    plain = sl.attribute(KNOWN, DISPUTED)
    assert sl.attribute(shelve(KNOWN), shelve(DISPUTED)).probabilities.equals(plain.probabilities)
