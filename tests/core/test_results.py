"""Metadata and settings are never guessed, and never outlive the table that they describe."""

import pickle

import numpy as np
import pandas as pd
import pytest
import synthetic

import stylo_lab as sl

PLAYS = sl.load_counts("plays-de")
COSINE, BURROWS = sl.distances(PLAYS), sl.distances(PLAYS, "burrows")
AVERAGED = pd.concat([COSINE, BURROWS]).groupby(level=0).mean().loc[COSINE.index]
NEED_AUTHORS = {
    "score": sl.score,
    "cluster": sl.cluster,
    "ranked_pairs": sl.ranked_pairs,
    "kruskal_test": lambda d, **meta: sl.kruskal_test(d, per_work=True, **meta),
    "category_test": lambda d, **meta: sl.category_test(d, per_work=True, **meta),
    "shuffled_rate": lambda d, **meta: pd.Series([sl.shuffled_rate(d, per_work=True, shuffles=1, **meta)]),
    "drift_test": lambda d, **meta: sl.drift_test(
        d, np.arange(len(d)), within="author", permutations=9, **meta
    ),
}


def caption(result):
    return " ".join(sl.plot.dendrogram(result).get_title("left").split())


def renamed(d):
    change = {d.index[0]: "someone_new"}
    return d.rename(index=change, columns=change)


def test_a_renamed_text_keeps_its_author_and_its_work():
    assert sl.score(renamed(COSINE))["accuracy"] == sl.score(COSINE)["accuracy"] < 0.7
    assert caption(renamed(COSINE)) == caption(COSINE)


@pytest.mark.parametrize("name", NEED_AUTHORS)
def test_lost_metadata_is_asked_for(name):
    for table in (AVERAGED, renamed(COSINE) * 2, renamed(COSINE).iloc[::-1, ::-1]):
        with pytest.raises(ValueError, match="meta="):
            NEED_AUTHORS[name](table)
    assert NEED_AUTHORS[name](AVERAGED, meta=PLAYS.meta).equals(NEED_AUTHORS[name]((COSINE + BURROWS) / 2))


def test_given_metadata_must_cover_the_texts():
    with pytest.raises(ValueError, match="no row for 'someone_new'"):
        sl.score(renamed(COSINE), meta=PLAYS.meta)
    with pytest.raises(ValueError, match="two known authors"):
        sl.score(synthetic.points(["a_1", "a_2", "b_1"]), meta=pd.DataFrame(index=["a_1", "a_2", "b_1"]))


def test_counts_take_other_metadata():
    counts = synthetic.counts()
    mixed = counts.meta.assign(author=list("xyz") * 3)
    assert sl.sweep(counts, meta=mixed).ari.item() < 0 and sl.sweep(counts).ari.item() == 1


def test_a_picture_without_metadata_has_no_authors():
    ax = sl.plot.dendrogram(synthetic.points(["a_1", "a_2", "b_1"]))
    assert {label.get_color() for label in ax.texts} == {"black"}
    with pytest.raises(ValueError, match="meta="):
        sl.plot.dendrogram(AVERAGED, by="title")
    assert len({label.get_color() for label in sl.plot.dendrogram(AVERAGED, meta=PLAYS.meta).texts}) > 1


def test_changed_values_have_no_settings():
    edited = sl.distances(PLAYS)
    edited.iloc[0, 1] = edited.iloc[1, 0] = 0.5
    for table in (
        (COSINE + BURROWS) / 2,
        COSINE**2,
        AVERAGED,
        edited,
        edited.iloc[:5, :5],
        (2 * COSINE).iloc[:5, :5],
    ):
        assert caption(table) == "Ward's method"
        assert "not recorded" in sl.methods(table) and "Delta" not in sl.methods(table)
        assert "measure" not in sl.cluster(table, 2).attrs["settings"]


@pytest.mark.parametrize("change", [lambda z: -z, lambda z: z.iloc[::-1].set_axis(z.index), np.abs])
def test_a_change_that_keeps_every_sum_is_noticed_too(change):
    z = sl.vectors(PLAYS, n_mfw=50)
    assert "sl.vectors" in sl.code(z)
    assert "sl.vectors" not in sl.code(change(z))


def test_a_caption_is_in_words():
    novels = sl.load_counts("refcor-en")
    assert (
        caption(sl.distances(novels, n_mfw=1000))
        == "Cosine Delta on the 1,000 most frequent words; Ward's method"
    )
    assert caption(sl.distances(sl.select(novels, culling=0.5), p=1.5, transform="l2", n_mfw=300)) == (
        "Culled at 50% of 75 texts; the Minkowski distance with p = 1.5 on z-scores of the 300 most frequent words, "
        "normalized to unit length; Ward's method"
    )


def test_tables_that_are_put_together_keep_their_spelling():
    printed = synthetic.corpus()
    common = sl.count(printed).features[0]
    corpus = sl.normalize(printed, {common: "respelled"})
    tables = [sl.count(corpus.subset(corpus.meta.author == author)) for author in corpus.meta.author.unique()]
    known = sl.concat(tables).subset(corpus.meta.index[1:])
    as_printed = sl.attribute(known, printed.subset(corpus.meta.index[0]), method="delta")
    normalized = sl.attribute(known, corpus.subset(corpus.meta.index[0]), method="delta")
    assert as_printed.scores.equals(normalized.scores)


def test_a_copy_or_a_part_keeps_its_settings():
    some = COSINE.index[::-7]
    for table in (COSINE.copy(), pickle.loads(pickle.dumps(COSINE)), COSINE.loc[some, some]):
        assert "Cosine Delta on the 2,000 most frequent words" in caption(table)


def test_settings_that_the_user_writes_are_printed():
    table = COSINE / 2
    table.attrs["settings"] = {"measure": "half a cosine"}
    assert caption(table) == "Measure: half a cosine; Ward's method"
