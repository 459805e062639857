from collections import Counter

import numpy as np
import pandas as pd
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import log_loss

import stylo_lab as sl
from benchmarks.model.network import find_ceiling
from stylo_lab.attribution.explanation.verdicts import word_ratio
from stylo_lab.attribution.scorers.lambdag import DISCOUNT, Grams
from stylo_lab.attribution.validation import compute_cllr

CORPUS = synthetic.corpus(authors=30, works=3, words=500, habit=0.4)
CASE = CORPUS.subset(CORPUS.meta.author < "a10")
SUSPECTS, QUESTIONED = (CASE.subset(CASE.meta.index.str.endswith(end)) for end in "01")
BACKGROUND = CORPUS.subset(CORPUS.meta.author >= "a10")


@pytest.fixture(scope="module")
def result():
    return sl.likelihood_ratio(SUSPECTS, QUESTIONED, BACKGROUND)


def cost(ratios):
    same = np.eye(10, dtype=bool).ravel()
    return log_loss(
        same, 1 / (1 + 10.0 ** -ratios.to_numpy().ravel()), sample_weight=np.where(same, 9, 1)
    ) / np.log(2)


def test_new_authors_score_about_the_cllr_of_the_trials(result):
    assert cost(result.log10_lr) < 0.6
    assert cost(result.log10_lr) == pytest.approx(result.cllr.iloc[0, 0], abs=0.2)
    assert result.verdicts["log10 LR"].between(result.verdicts.lowest, result.verdicts.highest).all()


def test_eight_authors_with_two_works_each_are_enough():
    eight = BACKGROUND.subset((BACKGROUND.meta.author < "a18") & ~BACKGROUND.meta.index.str.endswith("2"))
    assert cost(sl.likelihood_ratio(SUSPECTS, QUESTIONED, eight).log10_lr) < 0.8


def test_a_ratio_is_withheld_where_the_background_shows_that_it_misleads():
    """Each of the background's labels covers one work by each of two people, so a work is nearest to another label."""
    long = synthetic.corpus(authors=14, works=2, words=3000, habit=0.5)
    background = long.subset(long.meta.author > "a01")
    background = sl.relabel(
        background, author=dict(zip(background.meta.index, np.roll(background.meta.author, 1)))
    )
    result = sl.likelihood_ratio(long.subset("a00_w00"), long.subset("a00_w01"), background)
    assert result.log10_lr.iat[0, 0] == 0 and result.verdicts.verdict.item().startswith("No ratio is given")


def test_one_person_under_two_suspects_names_takes_no_support_from_themselves():
    twice = sl.Corpus(
        {"one": SUSPECTS.texts["a00_w00"], "two": SUSPECTS.texts["a00_w00"]},
        pd.DataFrame({"author": ["one", "two"], "copy_of": None}, ["one", "two"]),
    )
    alone = sl.likelihood_ratio(SUSPECTS.subset("a00_w00"), QUESTIONED, BACKGROUND).log10_lr["a00"]
    np.testing.assert_allclose(
        sl.likelihood_ratio(twice, QUESTIONED, BACKGROUND).log10_lr["one"], alone, atol=0.2
    )


def test_a_ratio_depends_on_no_other_questioned_text(result):
    alone = sl.likelihood_ratio(SUSPECTS, QUESTIONED.subset("a04_w01"), BACKGROUND)
    assert alone.log10_lr.iloc[0].to_numpy() == pytest.approx(
        result.log10_lr.loc["a04_w01"].to_numpy(), abs=1e-4
    )


def test_without_habits_there_is_no_support():
    noise = synthetic.corpus(authors=30, works=3, words=500, habit=0, drift=0.5)
    parts = (noise.subset(list(part.meta.index)) for part in (SUSPECTS, QUESTIONED, BACKGROUND))
    result = sl.likelihood_ratio(*parts)
    assert result.log10_lr.abs().max(axis=None) < 0.5 and result.cllr.min(axis=None) > 0.9


def test_one_work_for_each_background_author_will_do():
    result = sl.likelihood_ratio(
        SUSPECTS, QUESTIONED, BACKGROUND.subset(BACKGROUND.meta.index.str.endswith("0"))
    )
    assert cost(result.log10_lr) < 0.9


def test_a_text_that_is_among_the_suspects_own_gets_no_ratio():
    result = sl.likelihood_ratio(SUSPECTS, SUSPECTS.subset("a00_w00"), BACKGROUND)
    assert result.log10_lr.loc["a00_w00", "a00"] == 0 and "overlaps" in result.verdicts.verdict.iloc[0]


def test_a_small_background_is_refused():
    with pytest.raises(ValueError, match="by 4 authors or more"):
        sl.likelihood_ratio(SUSPECTS, QUESTIONED, BACKGROUND.subset(BACKGROUND.meta.author < "a13"))


def test_the_report(result, tmp_path):
    sl.write_report(result, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count('src="data:image/svg') == 10 and "ENFSI" in page and "sl.likelihood_ratio(" in page


def test_cllr_and_the_words_by_hand():
    assert compute_cllr(np.log10([3, 1 / 7]), np.array([True, False]), np.ones(2)) == pytest.approx(
        np.log2(4 / 3 * 8 / 7) / 2
    )
    assert word_ratio(0.2, "Roe") == "No support either way."
    assert word_ratio(-1.5, "Roe") == (
        "Moderate support for someone else rather than Roe: such a text is about 30 times likelier from someone else."
    )


def test_the_ceiling_stops_at_the_first_ratio_that_the_pairs_do_not_bear_out():
    """Of 100 pairs each, 30 true ones reach 100 and 15 false ones 3. At 2 that fails, though at 10 it holds again."""
    log_ratios = np.repeat([2, -1, np.log10(3), -1], [30, 70, 15, 85])
    assert find_ceiling(log_ratios, np.arange(200) < 100) == np.floor(10 * np.log10(0.3 / (16 / 101))) / 10


def kneser_ney(learned, gram, counts=None):
    """The textbook recursion, over three symbols."""
    if not gram:
        return 1 / 3
    counts = Counter(learned) if counts is None else counts
    lower = kneser_ney(learned, gram[1:], Counter(longer[1:] for longer in counts))
    followers = [n for other, n in counts.items() if other[:-1] == gram[:-1]]
    if not followers:
        return lower
    return (max(counts[gram] - DISCOUNT, 0) + DISCOUNT * len(followers) * lower) / sum(followers)


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=2, max_size=6))
def test_the_grammar_model_equals_the_plain_recursion(sentences):
    grams = [tuple([-1, -1, *one][place : place + 3]) for one in sentences for place in range(len(one))]
    n = len(grams) - len(sentences[-1])
    firsts = np.array([gram[1] == -1 for gram in grams])
    ours = Grams(np.concatenate(sentences), firsts, 3, 3).compute_log_probabilities(
        np.arange(n), np.arange(n, len(grams))
    )
    np.testing.assert_allclose(10**ours, [kneser_ney(grams[:n], gram) for gram in grams[n:]])
