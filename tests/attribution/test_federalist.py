"""The Federalist and the presidents' speeches, from the bundled counts."""

import numpy as np
import pytest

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


@pytest.mark.xfail(
    raises=AssertionError, strict=True, reason="the verdict model gives it a ratio of 12 for Lincoln"
)
def test_johnsons_message_is_no_evidence_for_lincoln():
    speeches = sl.load_counts("speeches")
    period = speeches.subset(speeches.meta.year.between(1817, 1912))
    lincoln = period.subset(period.meta.author == "Abraham Lincoln")
    others = period.subset(~period.meta.author.isin(["Abraham Lincoln", "Andrew Johnson"]))
    ratios = sl.likelihood_ratio(lincoln, period.subset("1865_andrew-johnson"), others)
    assert ratios.log10_lr.iat[0, 0] < np.log10(2)
