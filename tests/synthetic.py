"""Made-up authors with habits of their own."""

import itertools

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import stylo_lab as sl

WORDS = np.array(["".join(parts) for parts in itertools.product("bdfgklmnprst", "aeiou", "lmnrs")])


def corpus(authors=3, works=3, words=2000, habit=0.6, drift=0.1, seed=0):
    """Each author shifts Zipf's frequencies by `habit`, and each work shifts its author's by `drift`."""
    random = np.random.default_rng(seed)
    texts = {}
    for author in range(authors):
        own = random.normal(0, habit, len(WORDS))
        for work in range(works):
            weights = np.exp(own + random.normal(0, drift, len(WORDS))) / np.arange(3, len(WORDS) + 3)
            texts[f"a{author:02}_w{work:02}"] = " ".join(
                random.choice(WORDS, words, p=weights / weights.sum())
            )
    return sl.Corpus(texts)


def counts(**options):
    return sl.count(corpus(**options))


def from_rows(rows, names=None):
    """The counts of texts that use word j as often as row[j] says."""
    names = names or [f"t{number:02}" for number in range(len(rows))]
    return sl.count(
        sl.Corpus({name: " ".join(np.repeat(WORDS[: len(row)], row)) for name, row in zip(names, rows)})
    )


def points(names, seed=0, shift=0):
    places = np.random.default_rng(seed).normal(size=(len(names), 3)) + shift
    return pd.DataFrame(squareform(pdist(places)), names, names)


def authors(d):
    """Metadata for a table that was made by hand, with names such as a_1."""
    return pd.DataFrame(
        {"author": [name.split("_")[0] if "_" in name else None for name in d.index]}, d.index
    )


@st.composite
def _damage(draw):
    """A function that overwrites, cuts or inserts a few bytes."""
    junk = st.one_of(
        st.binary(max_size=3),
        st.sampled_from([b'"', b"\n", b" ", b"-", b"9", b"null", b"[]", b"1e999", b"\t", b"0"]),
    )
    edits = draw(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 12), junk), min_size=1, max_size=3))

    def damaged(data):
        for place, length, new in edits:
            start = place * len(data) // 1000
            data = data[:start] + new + data[start + length :]
        return data

    return damaged


damage = _damage()
