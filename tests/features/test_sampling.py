from collections import Counter

import pandas as pd
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st

import stylo_lab as sl

SEVEN = sl.Corpus({"x_1": "a b, c d. e f g"})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["a b, c", "d. e f"]),
        ({"method": "overlapping", "overlap": 1}, ["a b, c", "c d. e", "e f g"]),
        ({"method": "spaced", "n_samples": 2}, ["a b, c", "e f g"]),
        ({"method": "spaced"}, ["c d. e"]),
        ({"unit": "letter", "n_samples": 1}, ["a b, c"]),
    ],
)
def test_samples_by_hand(options, expected):
    samples = sl.sample(SEVEN, 3, **options)
    assert [text.strip() for text in samples.texts.values()] == expected
    assert set(samples.meta.work) == {"x_1"} and set(samples.meta.author) == {"x"}


@given(
    st.integers(1, 50), st.sampled_from(["consecutive", "overlapping", "spaced", "random"]), st.integers(0, 9)
)
def test_samples_have_their_size_and_come_from_their_work(size, method, seed):
    corpus = synthetic.corpus(authors=2, works=1, words=50)
    samples = sl.sample(corpus, size, method=method, n_samples=3, seed=seed)
    assert set(sl.count(samples).lengths) == {size}
    for name, text in samples.texts.items():
        assert Counter(text.split()) <= Counter(corpus.texts[samples.meta.work[name]].split())
    assert (
        sl.count(samples, n=[1, min(size, 2)])
        .frame()
        .equals(sl.count(sl.Corpus(dict(samples.texts)), n=[1, min(size, 2)]).frame())
    )
    alone = sl.sample(corpus.subset("a01_w00"), size, method=method, n_samples=3, seed=seed)
    assert dict(alone.texts).items() <= dict(samples.texts).items()


def test_a_short_text_is_not_lost_silently():
    corpus = sl.Corpus({"long": "a b c d", "short": "a"})
    with pytest.raises(ValueError, match="'short'.*drop_short"):
        sl.sample(corpus, 2)
    assert list(sl.sample(corpus, 2, drop_short=True).texts) == ["long#1", "long#2"]


def test_joining_counts_equals_counting_joined_texts():
    corpus = sl.Corpus(dict(synthetic.corpus().texts) | {"anonymous": "bal bam"})
    for every in (None, 2):
        joined = sl.join(sl.count(corpus), "author", every=every)
        assert joined.frame().equals(sl.count(sl.join(corpus, "author", every=every)).frame())
    assert list(sl.join(corpus).meta.index) == ["a00", "a01", "a02", "anonymous"]


def test_joined_texts_that_share_a_work_count_as_one_work():
    pieces = sl.sample(sl.Corpus({"a_1": "x " * 3, "a_2": "y " * 3, "a_3": "z " * 2}), 1)
    assert list(pd.factorize(sl.join(pieces, every=2).meta.work)[0]) == [0, 0, 0, 1]


@pytest.mark.parametrize("counted", [False, True])
def test_balancing(counted):
    sizes = {"a_long": 35, "a_mid": 12, "a_more": 10, "b_1": 6, "b_2": 6, "b_3": 11, "questioned": 4}
    corpus = sl.Corpus({name: " ".join(synthetic.WORDS[:size]) for name, size in sizes.items()})
    balanced = sl.balance(sl.count(corpus), 10) if counted else sl.count(sl.balance(corpus, 10))
    known = balanced.meta.dropna(subset="author")
    assert known.author.value_counts().to_dict() == {"a": 2, "b": 2} and known.work.is_unique
    assert set(balanced.frame().sum(axis=1)[known.index]) == set(balanced.lengths[known.index]) == {10}
    assert balanced.lengths["questioned"] == 4
    with pytest.raises(ValueError, match="'b'.*shorter"):
        sl.balance(corpus, 30)


def test_concat_equals_counting_together():
    corpus = synthetic.corpus(words=100)
    parts = [sl.count(corpus.subset(corpus.meta.author == author)) for author in ("a00", "a01", "a02")]
    assert sl.concat(parts).frame().equals(sl.count(corpus).frame())
    with pytest.raises(ValueError, match="counted differently"):
        sl.concat([parts[0], sl.count(corpus, "letter")])
