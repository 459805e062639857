"""Likeness is not authorship: small versions of the cases in benchmarks/kinds.py, on real texts."""

from itertools import islice

import numpy as np
import pytest

import stylo_lab as sl
from benchmarks import crossed_cases as crossed
from benchmarks.cases import Case, by_authors, passages
from benchmarks.kinds import judge_ratios
from benchmarks.small_cases import judge

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("corpora"), pytest.mark.xdist_group("kinds")]


def name_anybody(verdicts):
    return verdicts.finding == "named"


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
    assert not verdicts.str.match("Probably (none|Grillparzer)").any()
    assert verdicts.str.contains("form is verse, and we know Goethe only in prose").all()


def test_a_background_of_both_forms_finds_the_author_known_in_the_other():
    result = judge(islice(crossed.across_forms(with_background=True), 3))
    assert result["nearest"] >= 0.85 and result["wrong verdicts"] == 0


@pytest.mark.parametrize("with_background", [False, True])
def test_other_novelists_are_not_given_to_the_only_novelist(with_background):
    cases = crossed.two_kinds("novels", "early speeches", with_background, n_cases=1)
    assert judge(cases)["strangers named"] <= 0.05


def test_a_background_in_another_language_names_no_stranger_and_keeps_the_nearest(novelists):
    known, asked, _ = novelists
    known = by_authors(known, known.meta.author.unique()[:3])
    french = crossed.list_kinds()["French novels"]
    verdicts = sl.attribute(
        known, asked, background=by_authors(french, french.meta.author.unique()[:5])
    ).verdicts
    is_own = asked.meta.author.isin(known.meta.author)
    assert (verdicts.nearest == asked.meta.author)[is_own].all() and not name_anybody(verdicts)[~is_own].any()


def test_an_implausible_candidate_hardly_moves_the_federalist():
    papers = crossed.load("federalist")
    known = by_authors(papers, ["Hamilton", "Madison", "Jay"])
    disputed = by_authors(papers, ["disputed"])
    hardy = crossed.openings(crossed.first_works(by_authors(crossed.load("refcor-en"), ["hardy"]), 2), 2500)
    plain, crowded = (
        sl.attribute(texts, disputed).verdicts for texts in (known, crossed.combine(known, hardy))
    )
    assert set(plain.nearest) == set(crowded.nearest) == {"Madison"}
    assert (
        name_anybody(plain).sum() >= 8 and abs(name_anybody(plain).sum() - name_anybody(crowded).sum()) <= 2
    )


def test_no_verdict_rests_on_an_editors_marks():
    """Fletcher and the questioned scenes are in a modern edition, and Massinger in the old printing."""

    def edit(corpus):
        table = str.maketrans({":": "—", ";": ".", "(": ", ", ")": ",", "?": "!"})
        return sl.Corpus({name: text.translate(table) for name, text in corpus.texts.items()}, corpus.meta)

    plays = crossed.load("plays-en")
    scenes = sl.divide(plays.subset("fletcher-massinger-the-false-one"), "scene")
    known = crossed.combine(
        edit(by_authors(plays, ["John Fletcher"])), by_authors(plays, ["Philip Massinger"])
    )
    massingers = edit(scenes.subset(scenes.meta.act.isin([1, 5])))
    verdicts = sl.attribute(sl.normalize(known, "early-modern"), massingers).verdicts
    assert not ((verdicts.nearest == "John Fletcher") & (verdicts["among candidates"] >= 0.9)).any()
    assert verdicts.verdict.str.contains("The edition is a likely cause").any()


def test_an_outsiders_half_is_not_given_to_james():
    novels = crossed.list_kinds()["novels"]
    candidates = ["trollope", "james", "morris", "corelli"]
    others = sorted(set(novels.meta.author) - set(candidates))
    own = by_authors(novels, candidates)
    is_asked = own.meta.groupby("author").cumcount() == 2
    opening = " ".join(next(iter(by_authors(own.subset(is_asked), ["james"]).texts.values())).split()[:3000])
    outsiders = crossed.first_works(by_authors(novels, others[5:11]), 1)
    splices = {name: f"{opening} {' '.join(text.split()[:3000])}" for name, text in outsiders.texts.items()}
    result = sl.attribute(
        own.subset(~is_asked), sl.Corpus(splices), background=by_authors(novels, others[:5])
    )
    assert not name_anybody(result.verdicts).any()
    whole = result.segments(crossed.load("refcor-en").subset("dickens_bleak"))
    assert (
        (whole.author == "someone else") | ~whole.finding.isin(["named"])
    ).all() and whole.probability.min() > 0.05


def test_a_background_of_another_genre_gives_no_ratio_and_names_the_cause():
    result = sl.likelihood_ratio(*next(crossed.one_suspect("novels", "early speeches")))
    assert (result.log10_lr <= 0).all(axis=None)
    assert result.verdicts.verdict.str.contains("Nobody else here writes much like").any()


def test_a_background_of_shorter_texts_does_not_accuse():
    result = judge_ratios([next(crossed.shorter_background())], 2)
    assert result["strangers named"] <= 0.25 and result["named"] == 1


@pytest.mark.xfail(
    raises=AssertionError, strict=True, reason="the verdict model accuses 2 of these 12 contemporaries"
)
def test_a_background_over_two_centuries_still_tells_contemporaries_apart():
    cases = crossed.over_a_century("speeches")
    result = judge_ratios([next(cases) for _ in range(3)], 10)
    assert result["strangers named"] <= 0.1 and result["Cllr"] < 1


def test_a_quotation_is_shown_and_left_out():
    known, questioned, _ = next(crossed.with_quotations())
    result = sl.attribute(known, questioned)
    assert name_anybody(result.verdicts).mean() <= 0.1
    assert result.verdicts.verdict.str.contains("words that it shares with known texts").all()
    n_shared = result.shared_passages.eval("end - start").groupby(result.shared_passages.text).sum()
    assert (n_shared >= 380).sum() == len(questioned)


@pytest.mark.xfail(
    raises=AssertionError, strict=True, reason="the verdict model names one of these strangers in ten"
)
def test_shared_scanning_errors_do_not_accuse():
    known, questioned, _ = next(crossed.with_ocr_noise())
    assert judge([Case(known, questioned)])["strangers named"] <= 0.05


def test_a_shuffled_label_is_accepted_only_if_it_holds_a_work_by_the_author(novelists):
    known, asked, _ = novelists
    labels = np.roll(known.meta.author.to_numpy(), 1)
    shuffled = sl.Corpus(known.texts, known.meta.assign(author=labels))
    asked = passages(asked, 2000, 2)
    table = sl.verify(shuffled, asked, sorted(set(labels)))
    accepted = table[table.verdict == "yes"]
    assert set(zip(accepted.candidate, asked.meta.author[accepted.index])) <= set(
        zip(labels, known.meta.author)
    )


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
    assert "more than one hand" in verdict and all(author in verdict for author in halves.meta.author)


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
        return sl.likelihood_ratio(suspect, questioned, others).log10_lr.iloc[0, 0]

    plain = find_ratio(text, background)
    in_capitals = sl.Corpus({name: words.upper() for name, words in text.texts.items()})
    relabelled = sl.Corpus(background.texts, background.meta.assign(author=background.meta.author.str[::-1]))
    assert plain > 0.3
    assert find_ratio(in_capitals, background) == pytest.approx(plain, abs=0.3)
    assert find_ratio(text, relabelled) == pytest.approx(plain, abs=1e-6)
