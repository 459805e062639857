"""On random cases, the four questions never disagree, and nothing that should not matter flips a verdict."""

import numpy as np
import pytest
import synthetic

import stylo_lab as sl
from benchmarks.model import weights
from stylo_lab.attribution.isolation import apply_bound
from stylo_lab.attribution.ratios import compute_probabilities, load_coefficients


def draw_case(seed):
    """Return candidates' texts, questioned ones by them and by two strangers, and a background."""
    random = np.random.default_rng(seed)
    n_candidates = random.integers(2, 7)
    n_works = random.integers(1, 4)
    words = random.choice([400, 1000, 2500])
    corpus = synthetic.corpus(n_candidates + 8, n_works + 1, words, random.uniform(0.1, 0.4), seed=seed)
    author = corpus.meta.groupby("author").ngroup()
    is_last = corpus.meta.groupby("author").cumcount() == n_works
    parts = (
        (author < n_candidates) & ~is_last,
        (author < n_candidates + 2) & is_last,
        author >= n_candidates + 2,
    )
    return tuple(map(corpus.subset, parts))


@pytest.mark.parametrize("seed", range(8))
def test_the_four_questions_never_disagree(seed):
    known, asked, background = draw_case(seed)
    result = sl.attribute(known, asked, background=background)
    found = result.verdicts
    candidates = result.probabilities.drop(columns="someone else")
    assert candidates.rank(axis=1, ascending=False).astype(int).equals(result.ranking)
    assert result.scores.idxmax(axis=1).equals(found.nearest)
    is_final = found.finding.isin(["named", "none of these"])
    assert found.verdict.str.startswith("Probably").equals(is_final)
    assert is_final.equals(result.probabilities.max(axis=1) >= 0.9)

    ratios = sl.likelihood_ratio(known, asked, background)
    is_given = ~ratios.verdicts.verdict.str.startswith("No ratio")
    np.testing.assert_allclose(
        ratios.log10_lr.stack()[is_given],
        result.scores.stack().clip(lower=ratios.verdicts.lowest.min())[is_given],
    )

    for name, row in found.iterrows():
        stretches = result.segments(name)
        if len(stretches) == 1 and stretches.finding.item() != "unsure":
            assert (
                stretches.author.item() in (row.nearest, "someone else")
                and stretches.probability.item() > 0.3
            )
        assert row.finding != "named" or stretches.author.tolist() == [row.nearest]

    alone = sl.attribute(known, asked)
    for row in sl.verify(known, asked, list(alone.scores.columns), rounds=5).itertuples():
        is_named = (
            alone.verdicts.finding[row.Index] == "named"
            and alone.verdicts.nearest[row.Index] == row.candidate
        )
        assert (row.verdict == "yes") == is_named
        assert (row.verdict == "no") == (alone.scores.loc[row.Index, row.candidate] <= -1)


@pytest.mark.parametrize("seed", range(8))
def test_neither_seed_nor_order_nor_an_implausible_candidate_flips_a_verdict(seed):
    known, asked, _ = draw_case(seed)
    result = sl.attribute(known, asked)
    backwards = sl.Corpus(dict(reversed(list(known.texts.items()))))
    assert sl.attribute(backwards, asked, seed=seed + 1).verdicts.equals(result.verdicts)

    outsider = synthetic.corpus(authors=1, works=2, words=1000, habit=1.5, seed=100 + seed)
    crowded = sl.attribute(
        sl.Corpus(dict(known.texts) | {f"z{name}": text for name, text in outsider.texts.items()}), asked
    )
    is_sure = result.verdicts["among candidates"] >= 0.9
    assert crowded.verdicts.nearest[is_sure].equals(result.verdicts.nearest[is_sure])
    assert "none of these" not in set(crowded.verdicts.finding[result.verdicts.finding == "named"])


def test_bayes_and_the_bound_by_hand():
    log_ratios = apply_bound(np.log10([[1000, 10], [2, 1]]), np.array([2, 2]))
    np.testing.assert_allclose(10**log_ratios, [[100, 1], [2, 1]])
    np.testing.assert_allclose(compute_probabilities(log_ratios, 0.2)[0], np.array([40, 0.4, 0.2]) / 40.6)


def test_the_shipped_coefficients_are_for_todays_statistics():
    known, asked, _ = draw_case(0)
    with_marks = sl.Corpus({name: text.replace("l ", "l, ") for name, text in known.texts.items()})
    result = sl.attribute(with_marks, asked)
    columns = result.model.ratios.statistics.describe(*result.weighing.reading[1:])
    assert set(columns) == set(load_coefficients()["networks"][0]["inputs"])


def test_the_gradient_of_the_features_weights_equals_a_finite_difference():
    known, asked, _ = draw_case(1)
    result = sl.attribute(known, asked)
    truth = result.known.candidates.get_indexer(asked.meta.author)
    case = weights.Case(
        {}, result.model.cutter.known, result.known.n_candidates, *result.weighing.reading[1:], truth
    )
    problem = weights.make_problem(case)
    slopes, scaling = np.zeros((len(weights.SETS), 10)), np.array([0, 0.3, 0.5])
    step = np.random.default_rng(0).normal(0, 0.003, slopes.shape)
    losses = [weights.compute_gradient(slopes + sign * step, scaling, problem)[0] for sign in (1, -1)]
    gradient = weights.compute_gradient(slopes, scaling, problem)[1]
    assert (gradient * step).sum() == pytest.approx((losses[0] - losses[1]) / 2, rel=0.05)
