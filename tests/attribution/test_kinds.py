"""Likeness is not authorship: small versions of the cases in benchmarks/kinds.py, on real texts."""

from itertools import islice

import numpy as np
import pytest

import stylo_lab as sl
from benchmarks import crossed_cases as crossed
from benchmarks.cases import Case, by_authors, passages
from benchmarks.kinds import judge_attributions, judge_ratios

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("corpora"), pytest.mark.xdist_group("kinds")]


def name_anybody(verdicts):
    return verdicts.verdict.str.startswith("Probably") & ~verdicts.verdict.str.startswith("Probably none")


@pytest.fixture(scope="module")
def novelists():
    """Two openings by each of eight novelists, their third ones, and openings by strangers."""
    novels = crossed.list_kinds()["novels"]
    authors = sorted(set(novels.meta.author))
    own = by_authors(novels, authors[:8])
    is_third = own.meta.groupby("author").cumcount() == 2
    return own.subset(~is_third), own.subset(is_third), by_authors(novels, authors[8:])


def test_an_author_known_in_another_form_is_not_ruled_out():
    known, questioned, _ = next(crossed.across_forms(with_background=False))
    verdicts = sl.attribute(known, questioned).verdicts.verdict
    assert verdicts.str.startswith("Cannot tell").all()
    assert verdicts.str.contains("form is verse, and Goethe is known only in prose").all()


def test_a_background_of_both_forms_finds_the_author_known_in_the_other():
    result = judge_attributions(islice(crossed.across_forms(with_background=True), 3))
    assert result["author nearest"] >= 0.85 and result["wrong verdicts"] == 0


@pytest.mark.parametrize("with_background", [False, True])
def test_other_novelists_are_not_given_to_the_only_novelist(with_background):
    cases = crossed.two_kinds("novels", "early speeches", with_background, n_cases=1)
    assert judge_attributions(cases)["innocents accused"] <= 0.05


def test_a_background_that_is_not_used_changes_nothing(novelists):
    known, asked, _ = novelists
    known = by_authors(known, known.meta.author.unique()[:3])
    french = crossed.list_kinds()["French novels"]
    result = sl.attribute(known, asked, background=by_authors(french, french.meta.author.unique()[:5]))
    assert result.limits.limit.str.contains("were not used").any()
    np.testing.assert_allclose(result.probabilities, sl.attribute(known, asked).probabilities, atol=1e-6)


def test_a_background_of_another_genre_gives_no_ratio_and_names_the_cause():
    result = sl.likelihood_ratio(*next(crossed.one_suspect("novels", "early speeches")))
    assert (result.log10_lr == 0).all(axis=None) and (result.cllr == 1).all(axis=None)
    assert result.verdicts.verdict.str.contains("another kind of text").all()


def test_a_background_of_shorter_texts_does_not_accuse():
    result = judge_ratios([next(crossed.shorter_background())], 2)
    assert result["innocents accused"] <= 0.25 and result["author named"] == 1


def test_a_background_over_two_centuries_still_tells_contemporaries_apart():
    cases = crossed.over_a_century("speeches")
    result = judge_ratios([next(cases) for _ in range(3)], 10)
    assert result["innocents accused"] <= 0.1 and result["Cllr"] < 1


def test_a_quotation_is_shown_and_left_out():
    known, questioned, _ = next(crossed.with_quotations())
    result = sl.attribute(known, questioned)
    assert name_anybody(result.verdicts).mean() <= 0.1
    assert result.verdicts.verdict.str.contains("words that it shares with known texts").all()
    n_shared = result.shared_passages.eval("end - start").groupby(result.shared_passages.text).sum()
    assert (n_shared >= 380).sum() == len(questioned)


def test_shared_scanning_errors_do_not_accuse():
    known, questioned, _ = next(crossed.with_ocr_noise())
    assert judge_attributions([Case(known, questioned)])["innocents accused"] <= 0.05


def test_shuffled_labels_get_no_verdict(novelists):
    known, asked, _ = novelists
    labels = np.roll(known.meta.author.to_numpy(), 1)
    shuffled = sl.Corpus(known.texts, known.meta.assign(author=labels))
    table = sl.verify(shuffled, passages(asked, 2000, 2), sorted(set(labels)))
    assert not table.verdict.isin(["yes", "no"]).any()


def test_the_verdict_of_the_impostors_is_the_same_at_any_seed(novelists):
    known, asked, _ = novelists
    asked = passages(asked, 500, 4)
    first, second = (sl.verify(known, asked, known.meta.author.iloc[0], seed=seed) for seed in (0, 7))
    assert first.verdict.equals(second.verdict) and not first.score.equals(second.score)


def test_a_splice_of_two_candidates_is_by_several_hands(novelists):
    known, asked, _ = novelists
    halves = passages(asked.subset(asked.meta.index[:2]), 4000, 1)
    verdict = sl.attribute(
        known, sl.Corpus({"splice": " ".join(halves.texts.values())})
    ).verdicts.verdict.item()
    assert "several hands" in verdict and all(author in verdict for author in halves.meta.author)


def test_one_novel_stays_one_hand():
    novels = crossed.load("refcor-en")
    three = novels.subset(novels.meta.author.str.lower().isin(["eliot", "ward", "trollope"]))
    is_asked = three.meta.index.str.lower().str.contains("adam")
    opening = " ".join(three.subset(is_asked).texts[three.meta.index[is_asked][0]].split()[:60_000])
    table = sl.attribute(three.subset(~is_asked), sl.Corpus({"opening": opening})).segments("opening")
    assert table.author.str.lower().tolist() == ["eliot"]


@pytest.mark.parametrize("kind", ["French novels", "early speeches"])
def test_an_insert_of_another_kind_is_not_the_hosts(novelists, kind):
    known, asked, _ = novelists
    host = next(iter(asked.texts.values())).split()
    insert = max(crossed.list_kinds()[kind].texts.values(), key=len).split()[500:2000]
    text = " ".join([*host[:3000], *insert, *host[3000:6000]])
    three = by_authors(known, known.meta.author.unique()[:3])
    table = sl.attribute(three, sl.Corpus({"text": text})).segments("text")
    middle = table[(table.start < 3800) & (table.end > 3800)]
    assert middle.author.item() != asked.meta.author.iloc[0] == table.author.iloc[0]


def test_capitals_and_the_case_of_labels_change_no_ratio(novelists):
    known, asked, strangers = novelists
    author = known.meta.author.iloc[0]
    suspect = by_authors(known, [author])
    text = passages(by_authors(asked, [author]), 3000, 1)
    background = crossed.openings(strangers, 3000)

    def find_ratio(questioned, others):
        return sl.likelihood_ratio(suspect, questioned, others, method="cosine").log10_lr.iloc[0, 0]

    plain = find_ratio(text, background)
    in_capitals = sl.Corpus({name: words.upper() for name, words in text.texts.items()})
    relabelled = sl.Corpus(background.texts, background.meta.assign(author=background.meta.author.str[::-1]))
    assert plain > 0.3
    assert find_ratio(in_capitals, background) == pytest.approx(plain, abs=0.3)
    assert find_ratio(text, relabelled) == pytest.approx(plain, abs=1e-6)
