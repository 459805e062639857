"""Works, copies and unknown authors, as every score, test and fold sees them."""

import numpy as np
import pandas as pd
import pytest
import synthetic
from files import zipped
from hypothesis import given
from hypothesis import strategies as st

import stylo_lab as sl
from stylo_lab.core import copies

pytestmark = pytest.mark.filterwarnings("ignore:.*check_corpus")
CORPUS = synthetic.corpus(authors=4, works=4, words=1500, habit=0.12, drift=0.2)
TEXTS = dict(CORPUS.texts)


def second_edition(text):
    words = text.split()
    words[::25] = ["changed"] * len(words[::25])
    return "A new preface.\n" + " ".join(words).title()


def n_works(names, /, **options):
    files = {f"{name}.txt": f"text {'x' * n}" for n, name in enumerate(names)}
    return sl.check_corpus(sl.read_corpus(zipped(files), **options)).work.nunique()


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("roe_war_1 roe_war_2 roe_peace_1 doe_war_1 doe_war_2", 3),
        ("Roe/war_1 Roe/war_2 Doe/war_1 Doe/war_2 Doe/peace_1", 3),
        ("Roe/chapter1 Roe/chapter2 Doe/chapter1 Doe/chapter2", 2),
        ("Roe/War/01 Roe/War/02 Roe/Peace/01 Roe/Peace/02 Doe/essays/02 Doe/essays/04", 4),
        (
            "roe_war_ch01_storm roe_war_ch02_calm roe_peace-vol-I roe_peace-vol-II roe_epos_book1 roe_epos_book2",
            3,
        ),
        ("roe_war1 roe_war2 roe_epos_i roe_epos_ii roe_saga_1_1 roe_saga_2_1", 3),
        ("roe_01 roe_02 Doe_1 Doe_2", 4),
        ("Roe/talk1 Roe/talk3 Roe/letter_1 Roe/letter_2 Doe/known01 Doe/known02", 5),
        ("roe_henry4 roe_henry5 roe_richard_ii roe_richard_iii roe_address_1901 roe_address_1902", 6),
        ("roe_diary_1901_01_05 roe_diary_1901_01_09", 2),
        ("Roe/federalist_01 Roe/federalist_03 Doe/federalist_02 Doe/federalist_04", 4),
    ],
)
def test_which_names_are_pieces_of_one_work(names, expected):
    assert n_works(names.split()) == expected


def test_a_work_column_or_a_pattern_overrules():
    names = ["roe_war_1", "roe_war_2"]
    assert n_works(names, metadata=pd.DataFrame({"file": names, "work": ["a", "b"]})) == 2
    assert n_works(names, names="{author}_{title}") == 2
    assert (
        n_works(["roe_01", "roe_02"], metadata=pd.DataFrame({"file": ["roe_01", "roe_02"], "work": "a"})) == 1
    )


def test_chapters_are_held_out_together():
    samples = sl.sample(synthetic.corpus(authors=4, works=3, habit=0, drift=1), 500)
    chapters = sl.Corpus(
        {name.replace("_w0", "_tale" + "x").replace("#", "_"): text for name, text in samples.texts.items()}
    )
    assert sl.score(sl.distances(sl.count(chapters)))["accuracy"] < 0.5
    assert sl.attribute(chapters, CORPUS.subset("a00_w00")).accuracy.works.max() == 12


@pytest.mark.parametrize(
    "copy", [str, second_edition, lambda text: text[2000:5000]], ids=["exact", "edition", "excerpt"]
)
def test_copies_count_once(copy):
    known = {name: text for name, text in TEXTS.items() if not name.endswith("3")}
    doubled = sl.Corpus(known | {f"{name}_again": copy(text) for name, text in known.items()})
    check = sl.check_corpus(doubled)
    assert (
        (check["copy of"] != "").sum()
        == (check["left out"] == "of scores: a copy").sum()
        == check.work.nunique()
        == 12
    )
    kept = doubled.subset(check.index[check["left out"] == ""])
    asked = CORPUS.subset([name for name in TEXTS if name not in known])
    assert sl.attribute(doubled, asked).probabilities.equals(sl.attribute(kept, asked).probabilities)
    d = sl.distances(sl.count(doubled))
    part = d.loc[kept.meta.index, kept.meta.index]
    assert sl.score(d)["accuracy"] == sl.score(part)["accuracy"] < 1
    assert sl.category_test(d).loc[part.index].equals(sl.category_test(part))
    assert sl.count(sl.join(doubled)).lengths.equals(sl.count(sl.join(kept)).lengths)


def test_a_copy_counts_again_once_its_original_is_gone():
    corpus = sl.Corpus(TEXTS | {"a00_w00_again": TEXTS["a00_w00"]})
    assert sl.check_corpus(corpus.subset(corpus.meta.index != "a00_w00"))["left out"].eq("").all()


def test_copies_under_two_authors_are_refused():
    texts = TEXTS | {"a01_stolen": second_edition(TEXTS["a00_w00"])}
    counts = sl.count(sl.Corpus(texts))
    for job in (sl.sweep, lambda c: sl.category_test(sl.distances(c)), lambda c: sl.attribute(c, c)):
        with pytest.raises(ValueError, match="two authors.*a00_w00 = a01_stolen"):
            job(counts)
    assert sl.explore(counts).error is None
    assert len(sl.sweep(sl.count(sl.Corpus(texts, pd.DataFrame({"copy_of": None}, list(texts)))))) == 1


def test_copies_are_found_across_tables_and_in_stylo_s(tmp_path):
    again = sl.count(sl.Corpus({"a00_again": TEXTS["a00_w00"]}))
    both = sl.concat([sl.count(CORPUS), again])
    sl.write_table(both, tmp_path / "t.txt")
    for counts in (both, sl.read_table(tmp_path / "t.txt")):
        assert counts.meta.copy_of.dropna().to_dict() == {"a00_again": "a00_w00"}


@pytest.mark.parametrize("form", [lambda corpus: corpus, sl.count], ids=["text", "counts"])
def test_a_questioned_text_inside_a_known_one_gets_no_verdict(form):
    known, strong = (synthetic.corpus(authors=7, works=works) for works in (3, 4))
    new = synthetic.corpus(authors=1, works=4).texts["a00_w03"]
    asked = form(sl.Corpus({"inside": known.texts["a02_w01"][900:4000], "new": new}))
    verdicts = sl.attribute(form(known), asked).verdicts
    assert "a02_w01" in verdicts.verdict["inside"] and verdicts.probability["inside"] < 0.5
    assert verdicts.verdict["new"].startswith("Probably a00")
    assert sl.verify(form(known), asked, "a02").verdict["inside"] == verdicts.verdict["inside"]


@pytest.mark.parametrize("n_texts", [5, 6000])
def test_a_shared_footer_makes_no_copies_and_no_pairs_to_try(n_texts, monkeypatch):
    random, tried = np.random.default_rng(0), []
    footer = " ".join(random.choice(synthetic.WORDS, 120))
    texts = {
        f"a{n % 7}_{'x' * (n % 9)}{n}y": " ".join(random.choice(synthetic.WORDS, 45)) + " " + footer
        for n in range(n_texts)
    }
    texts["a0_again"] = texts["a0_0y"].upper() + " thanks"
    confirm = copies._is_contained
    monkeypatch.setattr(copies, "_is_contained", lambda *args: tried.append(1) or confirm(*args))
    assert sl.Corpus(texts).meta.copy_of.dropna().to_dict() == {"a0_0y": "a0_again"}
    assert len(tried) < 20


@given(st.integers(0, 999), st.integers(3, 40), st.integers(30, 3000))
def test_independent_texts_are_never_copies_however_few_their_words(seed, n_words, length):
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(1, n_words + 1)
    texts = {
        f"a_{n}": " ".join(random.choice(synthetic.WORDS[:n_words], n, p=weights / weights.sum()))
        for n in (length, 5000)
    }
    assert sl.Corpus(texts).meta.copy_of.isna().all()


@pytest.mark.parametrize(
    "label",
    ["anon", "Anon.", "ANONYMOUS", "unknown", "Disputed", "joint", "?", "[anon 2]", "a00?", "a01 & a00"],
)
def test_labels_that_name_no_single_author(label):
    meta = CORPUS.meta.assign(author=CORPUS.meta.author.mask(CORPUS.meta.author == "a03", label))
    counts, blank = (sl.count(sl.Corpus(TEXTS, one)) for one in (meta, meta.mask(meta == label)))
    assert sl.sweep(counts).equals(sl.sweep(blank)) and sl.sweep(counts).k.item() == 3
    assert sl.category_test(sl.distances(counts), counts.meta.author).shape == (16, 3)
    assert list(sl.attribute(counts, counts.subset("a03_w00")).ranking) == ["a00", "a01", "a02"]
    assert counts.meta.author["a03_w00"] == label.replace("a01 & a00", "a00 & a01")


def test_the_federalist_has_three_authors():
    assert sl.cluster(sl.distances(sl.load_counts("federalist"))).nunique() == 3


def test_joint_authors_have_one_label_and_a_party_keeps_its_name():
    labels = ["A & B", "B & A", "B and A", "B; A", "A", "Law and Justice", "Anona"]
    meta = sl.Corpus(dict.fromkeys(labels, "word"), pd.DataFrame({"author": labels}, labels)).meta
    assert meta.author.tolist() == [*["A & B"] * 4, *labels[4:]]


@pytest.mark.parametrize(
    "numbers", [[str(n) for n in range(1, 11)], ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]]
)
def test_parts_are_joined_in_their_order(numbers):
    texts = dict(sorted((f"roe_war_part_{number}", word) for number, word in zip(numbers, "abcdefghij")))
    assert sl.join(sl.Corpus(texts), "work").texts["roe_war"].split() == list("abcdefghij")


def test_the_metadata_s_order_comes_first():
    texts = {"end": "c", "middle": "b", "start": "a"}
    by_rows = pd.DataFrame({"work": "w"}, ["start", "middle", "end"])
    for meta in (by_rows, pd.DataFrame({"work": "w", "part": [10, 2, 1]}, list(texts))):
        assert sl.join(sl.Corpus(texts, meta), "work").texts["w"].split() == ["a", "b", "c"]


def test_two_authors_poems_are_two_works():
    corpus = sl.Corpus(
        {"roe_a": "x", "roe_b": "y", "doe_a": "z"},
        pd.DataFrame({"work": "Poems"}, ["roe_a", "roe_b", "doe_a"]),
    )
    assert sl.join(corpus, "work").meta.author.to_dict() == {"doe: Poems": "doe", "roe: Poems": "roe"}


def test_drift_counts_a_work_once():
    meta = CORPUS.meta.assign(year=np.arange(16))
    d = sl.distances(sl.count(sl.sample(sl.Corpus(TEXTS, meta), 500)))
    assert sl.drift_test(d, permutations=9)["pairs"] == 4 * 3 / 2
    assert sl.drift_test(d, across_authors=False, permutations=9)["pairs"] == 16 * 15 / 2
