import unicodedata
from collections import Counter
from unittest import mock

import numpy as np
import pytest
import regex
import synthetic
from hypothesis import assume, given
from hypothesis import strategies as st

import stylo_lab as sl
from stylo_lab.core import parallel
from stylo_lab.core import text as core_text
from stylo_lab.core.characters import straighten
from stylo_lab.core.ngrams import Ngrams
from stylo_lab.core.words import IDEOGRAPHS, UNSPACED_ALPHABETS, WORD

UNSPACED = regex.compile(f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]")
tricky = st.text("abAB éßİΣςЖ'’-—“.\n\t\0\u0301\u093f\u0915𝒜1_", max_size=60)
anything = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\u200c\u200d"), max_size=40)
long_words = st.lists(
    st.text("abé", min_size=6, max_size=18).map(lambda end: "x" * 8 * (len(end) % 5) + end), max_size=8
).map(" ".join)
texts = st.lists(
    st.one_of(tricky, anything, long_words).map("one two three {}".format), min_size=1, max_size=3
)


def rows(counts):
    return [{feature: n for feature, n in row.items() if n} for _, row in counts.frame().iterrows()]


def tally(text, *args, **options):
    return rows(sl.count(sl.Corpus({"t": text}), *args, **options))[0]


@given(texts, st.booleans(), st.booleans(), st.booleans(), st.integers(1, 3))
def test_words_equal_a_plain_regex(texts, lowercase, contractions, hyphens, n):
    assume(not any(UNSPACED.search(text) for text in texts))
    corpus = sl.Corpus({f"t{i}": text for i, text in enumerate(texts)})
    run, joiners = r"\p{L}[\p{L}\p{M}]*", "'" * contractions + "-" * hyphens
    pattern = f"{run}(?:[{joiners}]{run})*" if joiners else run
    counts = sl.count(corpus, "word", n, lowercase, contractions=contractions, hyphens=hyphens)
    for row, length, text in zip(rows(counts), counts.lengths, corpus.texts.values()):
        words = [
            word.replace("İ", "i").lower() if lowercase else word
            for word in regex.findall(pattern, straighten(text))
        ]
        assert row == Counter(" ".join(words[i : i + n]) for i in range(len(words) - n + 1))
        assert length == len(words) - n + 1


@given(texts, st.sampled_from(["char", "letter"]), st.sets(st.integers(1, 9), min_size=1))
def test_character_ngrams_equal_plain_slices(texts, unit, sizes):
    corpus = sl.Corpus({f"t{i}": text for i, text in enumerate(texts)})
    for row, text in zip(rows(sl.count(corpus, unit, list(sizes))), map(straighten, corpus.texts.values())):
        text = " ".join(text.split()) if unit == "char" else regex.sub(r"[^\p{L}\p{M}]", "", text)
        assert row == Counter(text[i : i + n] for n in sizes for i in range(len(text) - n + 1))


@pytest.mark.parametrize(
    ("text", "words"), [("मैं हिन्दी बोलता हूँ", 4), ("Ἐν ἀρχῇ ἦν ὁ λόγος", 5), ("من می\u200cخواهم", 2)]
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_keep_their_marks(text, words, form):
    assert tally(unicodedata.normalize(form, text)) == Counter(unicodedata.normalize("NFC", text).split())
    assert sum(tally(text).values()) == words


@given(st.one_of(anything, st.text("al· é.\u0301\u200c\u200d", max_size=20)))
def test_tokens_and_their_places_equal_the_regex(text):
    texts = [core_text.Text("é𝒜 x"), core_text.Text(text)]
    first, _ = core_text.split_words(texts)
    words = core_text.locate_words(texts[1])
    assert list(zip(words.starts, words.spell())) == [
        (m.start(), m[0]) for m in WORD.finditer(straighten(text))
    ]
    assert first.spell() == ["é𝒜", "x"]


@given(st.lists(st.lists(st.sampled_from(["a", "ab", "B", "b", "é"]), min_size=3), min_size=1, max_size=4))
def test_ngrams_rank_as_their_spellings_do(texts):
    counts = sl.count(sl.Corpus({f"t{i}": " ".join(words) for i, words in enumerate(texts)}), n=[1, 2, 3])
    plain = Counter(" ".join(w[i : i + n]) for w in texts for n in (1, 2, 3) for i in range(len(w) - n + 1))
    assert list(counts.features) == sorted(plain, key=lambda gram: (-plain[gram], gram))
    wanted = ["a b", "x y", texts[0][0], "a b a b"]
    listed = sl.select(counts, words=wanted).frame().sum()
    assert listed.to_dict() == {gram: plain[gram] for gram in wanted}


@given(st.integers(0, 999), st.sampled_from([1, 2, [1, 3]]), st.integers(1, 40), st.booleans())
def test_the_commonest_features_are_the_same_whether_or_not_the_rest_are_ranked(seed, n, n_mfw, lowercase):
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("abAΣé"), 3)) for _ in range(150)]
    texts = {
        f"t{number}": " ".join(random.choice(words[: random.integers(5, 150)], 200)) for number in range(4)
    }
    plain = Counter()
    for text in texts.values():
        tokens = (text.lower() if lowercase else text).split()
        for size in np.atleast_1d(n):
            plain.update(" ".join(tokens[at : at + size]) for at in range(len(tokens) - size + 1))
    expected = sorted(plain.items(), key=lambda item: (-item[1], item[0]))
    with mock.patch.object(parallel, "BATCH_CHARACTERS", 1000):
        counts = sl.count(sl.Corpus(texts), n=n, lowercase=lowercase)
    assert list(counts.frame(n_mfw).sum().items()) == expected[:n_mfw]
    assert list(counts.frame().sum().items()) == expected


def test_long_ngrams_of_a_large_vocabulary():
    text = synthetic.corpus(words=3000).texts["a00_w00"]
    words = text.split()
    assert tally(text, n=20) == Counter(" ".join(words[i : i + 20]) for i in range(len(words) - 19))


def test_a_tokenizer_may_return_words_with_spaces():
    assert tally("a b|c|a|b c", n=2, tokenizer=lambda text: text.split("|")) == {"a b c": 2, "c a": 1}


def test_a_text_is_split_once_and_ngrams_are_spelled_on_demand(monkeypatch):
    splits, spelled = [], []
    split, spell = core_text.encode_spans, Ngrams.strings.func
    monkeypatch.setattr(core_text, "encode_spans", lambda *args: splits.append(1) or split(*args))
    monkeypatch.setattr(Ngrams, "strings", property(lambda self: spelled.append(len(self)) or spell(self)))
    corpus = synthetic.corpus()
    triples = sl.count(sl.sample(corpus, 500), n=3, lowercase=True)
    sl.distances(
        sl.select(triples.subset(triples.meta.piece < 3), culling=0.05, stop_words=["a b c"]), n_mfw=50
    )
    sl.vectors(triples, n_mfw=20)
    assert sum(spelled) <= 21 < len(triples.ngrams)
    sl.zeta(corpus, "a00", "a01", size=100)
    sl.concordance(corpus, "bal")
    assert len(splits) == 1


def test_character_ngrams_of_a_long_text():
    text = synthetic.corpus(words=9000).texts["a00_w00"]
    assert tally(text, "char", [1, 4]) == Counter(text) + Counter(
        text[i : i + 4] for i in range(len(text) - 3)
    )


def test_by_hand():
    assert tally("Don’t, don't! well-known") == {"Don": 1, "don": 1, "t": 2, "well": 1, "known": 1}
    assert tally("Don’t, don't!", lowercase=True, contractions=True) == {"don't": 2}
    assert tally("a b, a!", "letter", 2) == {"ab": 1, "ba": 1}
    assert tally("a \n b,", "char", 2) == {"a ": 1, " b": 1, "b,": 1}
    assert tally("a1 b2 a1", tokenizer=str.split) == {"a1": 2, "b2": 1}


@pytest.mark.parametrize(
    "text",
    ["今天天气很好，我们去公园散步。", "吾輩は猫である。名前はまだ無い。", "วันนี้อากาศดีมากเราไปเดินเล่นกัน"],
)
def test_unspaced_scripts_are_never_counted_as_long_words(text):
    for n in (1, 2):
        with pytest.raises(ValueError, match='unit="char"'):
            tally(f"{text} {text}", n=n)
    with pytest.warns(UserWarning, match="without spaces"):
        tally("mostly English " * 100 + text)
    assert sum(tally(text, "char").values()) == len(text) == sum(tally(text, tokenizer=list).values())


def test_segmented_chinese_is_counted():
    assert tally("今天 天气 很 好 今天") == {"今天": 2, "天气": 1, "很": 1, "好": 1}


def test_ties_break_by_spelling_whatever_the_order():
    texts = {"x": "pear apple fig fig", "y": "Zebra pear apple"}
    for order in (texts, dict(reversed(texts.items()))):
        assert list(sl.count(sl.Corpus(order)).frame().columns) == ["apple", "fig", "pear", "Zebra"]


def test_batches_and_subsets_equal_a_single_count(monkeypatch):
    corpus = synthetic.corpus()
    whole = sl.count(corpus)
    monkeypatch.setattr(parallel, "BATCH_CHARACTERS", 5000)
    assert sl.count(synthetic.corpus(), n_jobs=2).frame().equals(whole.frame())
    chosen = corpus.meta.author == "a01"
    assert whole.subset(chosen).frame().equals(sl.count(corpus.subset(chosen)).frame())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unit": "words"}, "Did you mean 'word'"),
        ({"n": 0}, "n must"),
        ({"unit": "char", "n": 10**9}, "n must be from 1 to 50"),
        ({"n": 3}, "'t'.*too short"),
        ({"unit": "pos"}, "sl.tag"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        tally("two words", **options)


def test_selection():
    counts = sl.count(sl.Corpus({"x": "a a a a The The b c", "y": "a The b d"}))

    def kept(**options):
        return list(sl.select(counts, **options).features)

    assert kept(culling=1) == ["a", "The", "b"]
    assert kept(stop_words=["the"], skip=1, n_mfw=2) == ["b", "c"]
    listed = sl.select(counts, words=["d", "absent", "a"])
    assert listed.frame().to_numpy().tolist() == [[0, 0, 4], [1, 0, 1]]
    assert list(listed.lengths) == [8, 4]
    with pytest.raises(ValueError, match="between 0 and 1"):
        kept(culling=50)
    with pytest.raises(ValueError, match="No feature"):
        kept(words=["absent"])
