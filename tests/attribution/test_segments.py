"""Handovers: the model against plain enumeration, and the stretches against texts that we spliced."""

import itertools

import numpy as np
import pytest
import synthetic
from hypothesis import given, settings
from hypothesis import strategies as st

import stylo_lab as sl
from stylo_lab.attribution.questions.hands import forward_backward
from stylo_lab.workbench.study.examples import PREPARED

CORPUS = synthetic.corpus(authors=8, works=4, words=6000, habit=0.3)
HELD = CORPUS.meta.index.str.endswith("w03")
KNOWN = CORPUS.subset(CORPUS.meta.author.isin(["a00", "a01"]) & ~HELD)
BACKGROUND = CORPUS.subset(CORPUS.meta.author > "a02")
WORDS = {name[:3]: text.split() for name, text in CORPUS.subset(HELD).texts.items()}


def spliced(*parts, between=" "):
    starts = itertools.accumulate((size for _, size in parts), initial=0)
    pieces = [" ".join(WORDS[author][start : start + size]) for (author, size), start in zip(parts, starts)]
    return sl.Corpus({"shared": between.join(pieces)})


SHARED = spliced(("a00", 1730), ("a01", 940), ("a00", 2000))
INSERTED = spliced(("a00", 2000), ("a02", 2000), ("a00", 2000))


@pytest.fixture(scope="module")
def result():
    return sl.attribute(KNOWN, SHARED, background=BACKGROUND)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 5))
def test_the_posteriors_are_those_of_summing_over_every_path(seed, blocks):
    random = np.random.default_rng(seed)
    fit, shares, hazards = (
        random.normal(0, 2, (blocks, 3)),
        random.dirichlet([1] * 3),
        random.random((blocks, 1)),
    )
    expected = np.zeros((blocks, 3))
    for path in itertools.product(range(3), repeat=blocks):
        moves = [h * shares[b] + (1 - h) * (a == b) for h, a, b in zip(hazards[1:, 0], path, path[1:])]
        expected[range(blocks), path] += (
            shares[path[0]] * np.prod(moves) * np.exp(fit[range(blocks), path].sum())
        )
    posterior, evidence = forward_backward(fit, shares, hazards)
    np.testing.assert_allclose(posterior[:, 0], expected / expected[0].sum())
    np.testing.assert_allclose(evidence, np.log(expected[0].sum()))


def test_the_stretches_cover_the_text_and_the_intervals_hold_the_seams(result):
    table = result.segments("shared")
    assert table.equals(result.segments(SHARED)) and table.author.tolist() == ["a00", "a01", "a00"]
    assert [*table.start, 4670] == [0, *table.end] and table.probability.between(0.7, 1).all()
    assert (table.earliest <= [0, 1730, 2670]).all() and (table.latest >= [0, 1730, 2670]).all()
    assert (table.latest - table.earliest).max() < 700
    assert table.words[1].split() == SHARED.texts["shared"].split()[table.start[1] :][:8]


def test_one_hand_stays_one_stretch(result):
    assert result.segments(spliced(("a01", 6000))).author.tolist() == ["a01"]
    assert result.segments(spliced(("a00", 40))).end.tolist() == [40]
    assert "someone else" not in set(result.answer(prior=0).segments(INSERTED).author)


@pytest.mark.xfail(
    raises=AssertionError, strict=True, reason="the verdict model is too slow to rule out a made-up author"
)
def test_a_stranger_is_set_apart(result):
    assert result.segments(INSERTED).author.tolist() == ["a00", "someone else", "a00"]


def test_a_handover_at_a_division_falls_on_its_first_word(result):
    marked = spliced(("a00", 1730), ("a01", 940), ("a00", 2000), between=" xmilestone ")
    for text in (marked, sl.divide(marked)):
        table = result.segments(text)
        assert table.start.tolist() == [0, 1730, 2670] and table.division.tolist() == ["1", "2", "3"]


@pytest.mark.xfail(
    raises=AssertionError,
    strict=True,
    reason="ratios from counts are too mild to bear out a hand of 940 words",
)
def test_two_candidates_alone_and_tables_of_counts():
    from_counts = sl.attribute(sl.count(KNOWN), SHARED)
    for text in (SHARED, sl.count(sl.sample(SHARED, 100))):
        table = from_counts.segments(text)
        assert table.author.tolist() == ["a00", "a01", "a00"]
        assert np.abs(table.start - [0, 1730, 2670]).max() < 300


def test_words_are_quoted_as_the_file_spells_them():
    spelling = {word: f"{word}e" for word in synthetic.WORDS}
    table = sl.attribute(sl.normalize(KNOWN, spelling), sl.normalize(SHARED, spelling)).segments("shared")
    assert table.words[1].split() == SHARED.texts["shared"].split()[table.start[1] :][:8]


def test_what_cannot_be_segmented_says_why(result):
    with pytest.raises(ValueError, match="overlaps the known text a00_w00"):
        result.segments(KNOWN.subset("a00_w00"))
    with pytest.raises(ValueError, match="Pass one"):
        result.segments(CORPUS.subset(HELD))
    with pytest.raises(ValueError, match="default method alone"):
        sl.attribute(KNOWN, SHARED, method="delta").segments("shared")


def names_in(ax):
    return {text.get_text(): text.xy[0] for text in ax.texts}


def test_pictures_name_the_divisions_and_the_users_marks(result):
    first, second = (" ".join(WORDS[author][:2000]) for author in ("a00", "a01"))
    play = sl.Corpus({"play": f"ACT I\nSCENE I\n{first}\nACT II\nSCENE I\n{second}"})
    expected = {"Act 1": 0, "1.1": 2, "Act 2": 2004, "2.1": 2006, "$the$ song": 3900}
    assert names_in(sl.plot.rolling(result.rolling(play), marks={"$the$ song": 3900})) == expected
    assert names_in(sl.plot.segments(result.segments(play), marks={"$the$ song": 3900})) == expected
    with pytest.raises(ValueError, match="from 0 to 4,008"):
        sl.plot.rolling(result.rolling(play), marks=[5000])


@pytest.mark.slow
def test_the_running_text_of_the_two_shared_plays_falls_in_the_accepted_acts(corpora):
    plays = PREPARED["collaborations"]()
    joint, others = plays.meta.author.str.contains("&"), plays.meta.role == "background"
    result = sl.attribute(
        plays.subset(~joint & ~others), plays.subset(joint), background=plays.subset(others)
    )
    assert result.segments("fletcher-massinger-the-false-one").division.tolist() == ["1.1", "2.1", "5.1"]
    rowley = result.segments("middleton-rowley-the-changeling").query("author == 'William Rowley'")
    assert rowley.division.unique().tolist() == ["Act 1", "Act 3", "Act 4", "Act 5"]
    assert rowley.probability.iloc[0] > rowley.probability.iloc[1:].max()


@pytest.mark.slow
def test_an_interpolated_chapter_in_another_genre_than_its_authors_known_works_is_not_the_hosts(corpora):
    irish = sl.fetch_corpus("irish")
    held = ["edgeworth_the-absentee", "shaw_cashel-byrons-profession"]
    host, guest = (list(sl.divide(irish.subset(name)).texts.values()) for name in held)
    known = irish.subset(irish.meta.index.str.match("edgeworth|shaw|wilde") & ~irish.meta.index.isin(held))
    table = sl.attribute(known, sl.Corpus({"novel": "".join([*host[:3], guest[4], *host[4:6]])})).segments(
        "novel"
    )
    assert table.division.tolist() == ["Chapter 1", "Chapter 4", "Chapter 5"]
    assert table.author.str.endswith("Edgeworth").tolist() == [True, False, True]


def test_the_changeling_has_one_answer_at_any_seed():
    plays = sl.load_counts("plays-en")
    is_candidates = plays.meta.author.str.fullmatch(r"\w+ (Fletcher|Massinger|Middleton|Rowley)")
    pieces = sl.load_counts("plays-en-changeling-pieces")
    first, *others = (
        sl.attribute(plays.subset(is_candidates), sl.join(pieces, "work"), seed=seed).segments(pieces)
        for seed in range(5)
    )
    assert all(first.equals(other) for other in others)


@pytest.mark.parametrize("guest", ["a01", "a02"], ids=["a rival", "a stranger"])
def test_a_text_with_anothers_stretch_is_not_given_whole_to_one_author(result, guest):
    answer = result.answer(spliced(("a00", 4000), (guest, 2000)))
    assert answer.verdicts.finding.item() == "several hands" and answer.verdicts.probability.item() < 0.9


def test_a_stretch_is_a_finding_by_the_rule_for_a_text(result):
    table = result.segments("shared")
    words = SHARED.texts["shared"].split()
    alone = result.answer(
        sl.Corpus({str(row.Index): " ".join(words[row.start : row.end]) for row in table.itertuples()})
    )
    assert table.finding.tolist() == alone.verdicts.finding.tolist()
    np.testing.assert_allclose(table.probability, alone.verdicts.probability, atol=0.05)
