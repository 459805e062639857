import numpy as np
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from synthetic import WORDS

import stylo_lab as sl
from stylo_lab.chronology.cuts import score_cuts

ZIPF = 1 / np.arange(3, len(WORDS) + 3)
HABITS = np.random.default_rng(0).normal(0, 0.4, (3, len(WORDS)))


def write(habit, words, random, vocabulary=WORDS):
    weights = ZIPF * np.exp(habit)
    return list(random.choice(vocabulary, words, p=weights / weights.sum()))


def splice(*hands, seed=0):
    random = np.random.default_rng(seed)
    return [word for hand, words in hands for word in write(HABITS[hand], words, random)]


def as_text(words):
    return sl.Corpus({"text": " ".join(words)})


@pytest.mark.parametrize(("scene", "drift"), [(0, 0), (0.5, 0), (0.5, 1), (0.5, 20), (0, 200)])
def test_without_a_break_p_is_seldom_small(scene, drift):
    random = np.random.default_rng(0)
    lags = np.abs(np.arange(30)[:, None] - np.arange(30))
    p = []
    for _ in range(300):
        walk = random.normal(0, np.sqrt(drift / 30), (30, 60)).cumsum(axis=0)
        scenes = random.multivariate_normal(np.zeros(30), np.eye(30) + scene * 0.6**lags, 60).T
        p.append(score_cuts(scenes + walk, random).p)
    assert np.mean(np.array(p) <= 0.05) <= 0.075  # 5%, and two standard errors
    if scene and drift <= 1:  # the null that the test assumes, where p is about uniform
        assert 0.35 < np.mean(p) < 0.65


@given(st.integers(0, 999))
def test_a_text_read_backwards_has_the_same_scores(seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(14, 8))
    np.testing.assert_allclose(
        score_cuts(vectors, random).scores, score_cuts(vectors[::-1] + 5, random).scores[::-1], atol=1e-4
    )


@pytest.mark.parametrize("seed", range(3))
def test_each_side_is_searched_again(seed):
    table = sl.breaks(as_text(splice((0, 13_300), (1, 14_400), (2, 12_300), seed=seed)))
    assert table.position.tolist() == pytest.approx([13_300, 27_700], abs=200)
    assert table.p.max() < 0.01 and "not yet a second hand" in table.attrs["summary"]


def test_an_insertion_has_two_breaks():
    table = sl.breaks(as_text(splice((0, 15_000), (1, 6000), (0, 15_000))))
    assert table.position.tolist() == pytest.approx([15_000, 21_000], abs=200)


@pytest.mark.parametrize("step", [1, 30])
def test_a_great_step_does_not_pass_for_drift(step):
    random = np.random.default_rng(0)
    cuts = score_cuts(random.normal(size=(40, 60)) + step * (np.arange(40) >= 13)[:, None], random)
    assert cuts.p < 0.01 and cuts.best[1] == 13


def test_the_same_change_made_gradually_is_no_break():
    random = np.random.default_rng(0)
    words = [
        word
        for share in np.linspace(0, 1, 200)
        for word in write(HABITS[0] * (1 - share) + HABITS[1] * share, 200, random)
    ]
    table = sl.breaks(as_text(words))
    assert table.empty and table.columns.tolist()[:3] == ["position", "division", "p"]
    assert sl.plot.breaks(table).numbers.score.max() < table.attrs["threshold"]


def test_chapters_as_headings_as_files_and_as_counts():
    words = splice((0, 16_000), (1, 8000))
    chapters = {number + 1: " ".join(words[1000 * number : 1000 * (number + 1)]) for number in range(24)}
    book = sl.Corpus(
        {"roe_war": "\n\n".join(f"CHAPTER {number}\n\n{text}" for number, text in chapters.items())}
    )
    (division,) = sl.breaks(book).division
    assert "17" in division
    for pattern in ("roe_war_ch{}", "{}"):
        files = sl.Corpus({pattern.format(number): text for number, text in reversed(chapters.items())})
        for text in (files, sl.count(files)):
            table = sl.breaks(text)
            assert table.position.tolist() == [16_000] and "17" in table.division[0]


def test_a_script_without_spaces():
    random = np.random.default_rng(0)
    characters = [chr(0x4E00 + number) for number in range(len(WORDS) - 1)]
    text = "".join(
        write(HABITS[0], 80_000, random, ["。", *characters])
        + write(HABITS[1], 40_000, random, ["。", *characters])
    )
    assert sl.breaks(sl.Corpus({"text": text})).position.tolist() == pytest.approx(
        [80_000 - text[:80_000].count("。")], abs=200
    )


@pytest.mark.xfail(raises=AssertionError, strict=True, reason="the second hand gets a log ratio of only -0.1")
def test_a_background_tells_a_second_hand_from_a_second_work():
    texts = synthetic.corpus(authors=16, words=6000, drift=0.4)
    background = texts.subset(texts.meta.author != "a00").subset(texts.meta.author != "a01")
    ratios = [
        sl.breaks(sl.Corpus({"text": f"{texts.texts['a00_w00']} {texts.texts[second]}"}), background)[
            "log10 LR"
        ].item()
        for second in ("a00_w01", "a01_w00")
    ]
    assert ratios[0] > 0.5 and ratios[1] < -0.5


def test_what_is_refused():
    with pytest.raises(ValueError, match="needs 6,000 words"):
        sl.breaks(as_text(splice((0, 5000))))
    with pytest.raises(ValueError, match="several works"):
        sl.breaks(sl.example_corpus())
    with pytest.raises(ValueError, match="12 pieces"):
        sl.breaks(sl.count(as_text(splice((0, 9000)))))
    assert sl.breaks(as_text(["same"] * 9000)).empty


@pytest.mark.xfail(raises=AssertionError, strict=True, reason="the second hand gets a log ratio of 0.14")
def test_running_text_beside_a_background_of_counts():
    texts = synthetic.corpus(authors=10, works=2, words=5000)
    background = texts.subset(texts.meta.author > "a01")
    text = sl.Corpus({"text": f"{texts.texts['a00_w00']} {texts.texts['a01_w00']}"})
    table = sl.breaks(text, sl.count(background))
    assert table.position.tolist() == sl.breaks(text).position.tolist() and table["log10 LR"].item() < 0
