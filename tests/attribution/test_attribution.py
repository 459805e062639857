import hashlib

import numpy as np
import pandas as pd
import pytest
import synthetic
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

import stylo_lab as sl
from stylo_lab.attribution.reader import Reader
from stylo_lab.attribution.representation.vectorizer import Vectorizer, average_vectors
from stylo_lab.attribution.scorers import ridge
from stylo_lab.delta.measures import MEASURES

CORPUS = synthetic.corpus(authors=9, works=5, words=3000, habit=0.4)
ASKED = CORPUS.meta.index.str.endswith("w04")
KNOWN = CORPUS.subset((CORPUS.meta.author != "a08") & ~ASKED)
QUESTIONED = CORPUS.subset(ASKED)
METHODS = ["ridge", "delta", "centroid", "vogel", LinearSVC(), MultinomialNB(), RandomForestClassifier(20)]


@pytest.fixture(scope="module")
def result():
    return sl.attribute(KNOWN, QUESTIONED)


def test_candidates_are_named_and_a_stranger_is_not(result):
    assert list(result.probabilities.idxmax(axis=1)) == [*(f"a0{n}" for n in range(8)), "someone else"]
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1)
    assert result.verdicts.verdict.iloc[0].startswith("Probably a00")
    assert "Someone else is likelier than any of them" in result.verdicts.verdict.iloc[-1]
    assert result.accuracy.accuracy.iloc[0] < result.accuracy.accuracy.iloc[-1] == pytest.approx(1)
    assert np.trace(result.confusion()) == result.confusion().to_numpy().sum() > 0


def test_the_prior_moves_someone_else(result):
    values = [result.answer(prior=prior).probabilities["someone else"] for prior in (0, 0.15, 0.6)]
    assert (values[0] == 0).all() and (values[1] > 0).all() and (values[2] > values[1]).all()


@pytest.mark.parametrize("method", METHODS, ids=str)
@pytest.mark.parametrize("form", [lambda corpus: corpus, sl.count], ids=["text", "counts"])
def test_one_questioned_text_never_changes_the_answer_for_another(method, form):
    few = KNOWN.subset(KNOWN.meta.author < "a03")
    crowd = dict(QUESTIONED.texts) | {"00_long": " ".join(QUESTIONED.texts.values()), "00_odd": "xyz " * 900}
    alone = sl.attribute(form(few), form(QUESTIONED.subset("a01_w04")), method=method)
    together = sl.attribute(form(few), form(sl.Corpus(crowd)), method=method)
    np.testing.assert_allclose(together.scores.loc[["a01_w04"]], alone.scores, rtol=0, atol=1e-12)
    assert alone.verdicts.nearest.item() == "a01"


def test_the_order_of_known_texts_and_the_workers_do_not_matter(result):
    backwards = sl.Corpus(dict(reversed(list(KNOWN.texts.items()))))
    assert sl.attribute(backwards, QUESTIONED, n_jobs=1).probabilities.equals(result.probabilities)


def test_validation_does_not_reward_recognizing_a_work():
    no_authors = synthetic.corpus(authors=4, works=9, habit=0, drift=1)
    asked = no_authors.meta.index.str.endswith("w08")
    result = sl.attribute(sl.sample(no_authors.subset(~asked), 500), no_authors.subset(asked))
    assert result.accuracy.accuracy.max() < 0.45
    assert not result.verdicts.finding.isin(["named", "sure among the candidates"]).any()


def test_the_ridge_equals_scikit_learns(result):
    known = result.model.cutter.known
    vectorizer = Vectorizer(known, 500)
    pieces = result.weighing.reading.pieces
    scores, likeness = ridge.Ridge(known, vectorizer).predict(pieces, sparse.csr_array(np.eye(len(pieces))))
    vectors, asked = (vectorizer.transform(passages).to_dense() for passages in (known.passages, pieces))
    is_own = np.eye(8)[known.authors]
    theirs = Ridge(ridge.PENALTY, fit_intercept=False).fit(vectors, is_own - is_own.mean(axis=0))
    np.testing.assert_allclose(scores, theirs.predict(asked), atol=1e-3)
    np.testing.assert_allclose(
        likeness[:, 3], (asked @ vectors[known.authors == 3].T).mean(axis=1), atol=1e-4
    )


def test_products_and_means_equal_those_of_the_full_vectors(result):
    known = result.model.cutter.known
    vectors = Vectorizer(known, 30_000, dict.fromkeys([0, 1], np.full((2, 10), 0.1))).transform(
        known.passages
    )
    full = vectors.to_dense()
    np.testing.assert_allclose(vectors.compute_gram(), full @ full.T, atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(full, axis=1), 1, atol=1e-5)
    means = average_vectors(vectors, sparse.csr_array(np.kron(np.eye(len(full) // 4), np.ones(4))))
    np.testing.assert_allclose(means.to_dense(), full.reshape(-1, 4, full.shape[1]).mean(axis=1), atol=1e-5)


LEANS_TO_THE_SHORT = pytest.mark.xfail(
    raises=AssertionError, strict=True, reason="the long work's author keeps 78%"
)


@pytest.mark.parametrize(
    "works", [pytest.param(1, marks=LEANS_TO_THE_SHORT), 4], ids=["one long work", "four works"]
)
def test_one_short_work_holds_against_twelve_times_the_text(works):
    sizes, kept = {"a00_w00": 2000} | {f"a01_w0{work}": 24_000 // works for work in range(works)}, []
    for seed in range(4):
        corpus = synthetic.corpus(authors=2, works=6, words=24_000, habit=0.3, seed=seed)
        known = sl.Corpus({name: " ".join(corpus.texts[name].split()[:size]) for name, size in sizes.items()})
        result = sl.attribute(known, asked := sl.sample(corpus.subset(["a00_w05", "a01_w05"]), 1000))
        kept.append((result.verdicts.nearest == asked.meta.author).groupby(asked.meta.author).mean())
    assert np.mean(kept, axis=0).min() >= 0.8


@pytest.mark.parametrize("spelling", [None, "early-modern", "latin"])
def test_another_authors_names_do_not_move_a_passage(spelling):
    def prepare(texts):
        return sl.normalize(sl.Corpus(texts), spelling) if spelling else sl.Corpus(texts)

    def with_names(text, author):
        return text.replace("bal ", f"bal Xe{author[-1].translate(str.maketrans('012', 'qvz'))}ia ")

    few = CORPUS.subset(CORPUS.meta.author < "a03")
    known = {name: with_names(text, name[:3]) for name, text in few.texts.items() if not name.endswith("4")}
    asked = {author: with_names(CORPUS.texts["a00_w04"], author) for author in ("a00", "a01")}
    scores = sl.attribute(prepare(known), prepare(asked)).scores
    np.testing.assert_array_equal(*scores.to_numpy())


def test_attribution_counts_the_words_that_count_does(result):
    odd = sl.Corpus({"odd": "well_known snake_case_word, don't re-enter 1850 " * 20})
    assert result.answer(odd).lengths.item() == sl.count(odd).lengths.item()


def test_as_typed_lets_spacing_count():
    alike = synthetic.corpus(authors=2, works=4, habit=0)
    typed = sl.Corpus(
        {name: text.replace("l ", "l ,  " if name < "a01" else "l, ") for name, text in alike.texts.items()}
    )
    asked = typed.meta.index.str.endswith("3")
    plain, exact = (
        sl.attribute(typed.subset(~asked), typed.subset(asked), as_typed=one) for one in (False, True)
    )
    assert plain.verdicts.probability.max() < 0.9 and list(exact.verdicts.nearest) == ["a00", "a01"]
    assert exact.accuracy.accuracy.iloc[-1] == pytest.approx(1) and "as typed" in sl.methods(exact)


def test_a_background_tells_strangers():
    two, others = KNOWN.subset(KNOWN.meta.author < "a02"), KNOWN.subset(KNOWN.meta.author > "a02")
    asked = QUESTIONED.subset(["a00_w04", "a02_w04", "a08_w04"])
    alone, helped = sl.attribute(two, asked), sl.attribute(two, asked, background=others)
    assert list(helped.probabilities) == ["a00", "a01", "someone else"]
    assert list(helped.probabilities.idxmax(axis=1)) == ["a00", "someone else", "someone else"]
    assert alone.limits.limit.str.contains("Add a background").any()
    assert not helped.limits.limit.str.contains("Add a background").any()
    with pytest.raises(ValueError, match="other people.*a00"):
        sl.attribute(two, asked, background=KNOWN)


@pytest.mark.xfail(raises=AssertionError, strict=True, reason="on made-up authors the gaps come to 0.11")
def test_someone_else_is_calibrated_with_unequal_authors():
    """Among texts of which 15% are strangers', "someone else" is as likely as it is said to be."""
    corpus = synthetic.corpus(authors=30, works=14, words=500, habit=0.35)
    author, turn = pd.factorize(corpus.meta.author)[0], corpus.meta.groupby("author").cumcount()
    known, asked = corpus.subset((author < 12) & (turn < 3 + author % 3 * 3)), corpus.subset(turn >= 9)
    said, stranger = sl.attribute(known, asked).probabilities["someone else"], asked.meta.author > "a11"
    weights = np.where(stranger, 0.15 / stranger.sum(), 0.85 / (~stranger).sum())
    gaps = (weights * (said - stranger)).groupby(pd.cut(said, [-1, 0.1, 0.4, 1]), observed=True).sum()
    assert gaps.abs().sum() < 0.1 and said[stranger].mean() > 2 * said[~stranger].mean()


def test_the_quoted_accuracy_is_near_that_of_new_works():
    corpus = synthetic.corpus(authors=8, works=14, words=500, habit=0.4)
    is_known = corpus.meta.groupby("author").cumcount() < 2
    result = sl.attribute(corpus.subset(is_known), asked := corpus.subset(~is_known))
    truth = (result.verdicts.nearest == asked.meta.author).mean()
    assert result.accuracy.accuracy.iloc[-1] == pytest.approx(truth, abs=0.15)


@pytest.mark.slow
def test_very_many_short_texts_are_pooled():
    corpus = synthetic.corpus(authors=3, works=1600, words=30)
    asked = corpus.meta.groupby("author").cumcount() < 30
    result = sl.attribute(corpus.subset(~asked), corpus.subset(asked))
    assert len(result.model.cutter.known.passages) <= 3000
    assert (result.verdicts.nearest == corpus.meta.author[asked]).mean() > 0.8


@pytest.mark.parametrize(
    ("typed", "remark"),
    [
        *(
            ({"year": year}, "year, 1950, is over")
            for year in (1950, "c. 1950", "1950-52", pd.Timestamp(1950, 3, 1))
        ),
        ({"Genre": " Drama"}, "genre is drama"),
        *(({"genre": genre}, None) for genre in ("Novel ", "?", "unknown", "")),
    ],
)
def test_kinds_are_read_as_people_type_them(typed, remark):
    few = KNOWN.subset(KNOWN.meta.author < "a02")
    text = QUESTIONED.subset("a00_w04")
    known = sl.Corpus(few.texts, few.meta.assign(year=1870, genre="novel"))
    verdict = sl.attribute(known, sl.Corpus(text.texts, text.meta.assign(**typed))).verdicts.verdict.item()
    assert remark in verdict if remark else "The text's" not in verdict


def test_a_corrected_year_wins_over_the_column_that_it_came_from():
    few = KNOWN.subset(KNOWN.meta.author < "a02")
    text = QUESTIONED.subset("a00_w04")
    known = sl.Corpus(few.texts, few.meta.assign(year=1870))
    corrected = sl.relabel(sl.Corpus(text.texts, text.meta.assign(Year=1870)), year={"a00_w04": 1950})
    assert "year, 1950, is over" in sl.attribute(known, corrected).verdicts.verdict.item()


def test_a_tie_names_nobody():
    noise = synthetic.corpus(authors=2, works=6, words=500, habit=0, drift=0, seed=1)
    twins = sl.Corpus(
        {name: " ".join(sorted(noise.texts["a00" + name[3:]].split())) for name in noise.texts},
        noise.meta.assign(copy_of=None),
    )
    verdict = sl.attribute(
        twins, sl.Corpus({"q": noise.texts["a01_w00"]}), method="centroid", prior=0
    ).verdicts
    assert verdict.nearest.isna().item() and verdict.verdict.item().startswith("The nearest candidates tie")


@pytest.mark.parametrize("method", ["ridge", "delta", "centroid"])
def test_a_table_from_stylo_is_attributed(method, tmp_path):
    sl.write_table(sl.count(CORPUS), tmp_path / "table.txt")
    table = sl.read_table(tmp_path / "table.txt")
    known, asked = table.subset(list(KNOWN.meta.index)), table.subset(list(QUESTIONED.meta.index))
    result = sl.attribute(known, asked, method=method)
    expected = 1 - cdist(sl.vectors(asked, reference=known), sl.vectors(known), "cosine")
    if method == "delta":
        np.testing.assert_allclose(result.scores, expected.reshape(9, 8, 4).max(axis=2), atol=1e-9)
    assert (
        list(result.verdicts.nearest[:8]) == sorted(set(known.meta.author))
        and "length" not in result.verdicts
    )
    assert sl.verify(known, asked, "a03").score.idxmax() == "a03_w04"
    sl.write_report(result, tmp_path / "r.html")
    assert "a03_w04" in (tmp_path / "r.html").read_text("utf-8")
    with pytest.raises(ValueError, match="Vogel's test needs raw counts"):
        sl.attribute(known, asked, method="vogel")


def test_an_author_with_little_text_keeps_their_passages():
    corpus = synthetic.corpus(authors=3, works=24, words=1000, habit=0.2)
    number = corpus.meta.groupby("author").cumcount()
    known = corpus.subset(number < corpus.meta.author.map({"a00": 16, "a01": 16, "a02": 3}))
    result = sl.attribute(known, corpus.subset((number >= 16) & (corpus.meta.author == "a02")))
    assert (result.verdicts.nearest == "a02").mean() >= 0.75


def test_delta_equals_scipy():
    asked = sl.sample(QUESTIONED, 2000)
    known = sl.count(KNOWN)
    expected = 1 - cdist(sl.vectors(sl.count(asked), reference=known), sl.vectors(known), "cosine")
    np.testing.assert_allclose(
        sl.attribute(KNOWN, asked, method="delta").scores, expected.reshape(9, 8, 4).max(axis=2)
    )


@pytest.mark.parametrize("measure", MEASURES)
def test_any_named_measure_ranks_and_gives_a_second_opinion(measure, result):
    ranked = sl.attribute(KNOWN, QUESTIONED, method=measure)
    assert ranked.probabilities is None and set(ranked.verdicts.finding) == {"ranking only"}
    assert sl.second_opinions(result, methods=[measure])[measure].equals(ranked.verdicts.nearest)
    if measure == "burrows":
        known = sl.count(KNOWN)
        z_scores = sl.vectors(sl.count(QUESTIONED), reference=known)
        expected = cdist(z_scores, sl.vectors(known), "cityblock") / z_scores.shape[1]
        np.testing.assert_allclose(1 - ranked.scores, expected.reshape(9, 8, 4).min(axis=2))


def test_lambdag_ranks_with_its_held_out_accuracy():
    ranked = sl.attribute(KNOWN, QUESTIONED, method="lambdag")
    assert (ranked.verdicts.nearest == QUESTIONED.meta.author).sum() >= 6
    assert ranked.accuracy.accuracy.iloc[-1] > 0.6


def test_one_work_for_each_candidate_is_enough(tmp_path):
    result = sl.attribute(KNOWN.subset(["a00_w00", "a01_w00"]), QUESTIONED.subset("a01_w04"))
    assert result.verdicts["among candidates"].item() > 0.9
    assert result.ranking.iloc[0].to_dict() == {"a00": 2, "a01": 1}
    sl.write_report(result, tmp_path / "r.html")
    assert "only where two candidates have two works each" in (tmp_path / "r.html").read_text("utf-8")


def test_the_first_verdict_needs_no_cross_validation(monkeypatch):
    fits = []
    fit = ridge.Ridge.__init__
    monkeypatch.setattr(ridge.Ridge, "__init__", lambda *arguments: fits.append(fit(*arguments)))
    result = sl.attribute(KNOWN, QUESTIONED)
    assert result.summary and sl.methods(result) and len(fits) == 1
    assert len(result.accuracy) and len(fits) == 5


def test_a_candidate_who_is_taken_for_a_joint_author_is_named_in_the_answer():
    renamed = sl.relabel(KNOWN, author=KNOWN.meta.author.replace("a00", "Madison & Co"))
    result = sl.attribute(renamed, QUESTIONED)
    assert "“Co & Madison” (4)" in result.summary and "reads as several people" in sl.methods(result)


def test_one_job_starts_no_thread_and_second_opinions_keep_the_typing(monkeypatch):
    monkeypatch.setattr("threading.Thread.start", lambda _: pytest.fail("a thread was started"))
    result = sl.attribute(KNOWN, QUESTIONED, n_jobs=1, as_typed=True)
    assert len(result.accuracy) and len(result.segments("a00_w04"))
    typings = []
    split = Reader.split
    monkeypatch.setattr(
        Reader, "split", lambda self, texts: typings.append(self.as_typed) or split(self, texts)
    )
    assert len(sl.second_opinions(result)) and set(typings) == {True}


def test_two_candidates_do_not_absorb_a_stranger():
    corpus = synthetic.corpus(
        authors=9, works=5, words=8000, habit=0.12, drift=0.03
    )  # as alike as real authors
    result = sl.attribute(corpus.subset((corpus.meta.author < "a02") & ~ASKED), corpus.subset(ASKED))
    assert list(result.verdicts.probability >= 0.9) == [True, True, *[False] * 7]


def test_texts_outside_what_was_tested(result):
    text = QUESTIONED.texts["a00_w04"]
    odd = result.answer(
        sl.Corpus({"tiny": text[:3], "foreign": text.replace(" ", "x "), "a00_w00": KNOWN.texts["a00_w00"]})
    )
    assert "overlaps the known text a00_w00" in odd.verdicts.verdict["a00_w00"]
    assert odd.verdicts.finding["tiny"] == "unsure" and odd.verdicts["among candidates"]["tiny"] < 0.3
    assert odd.probabilities.loc["foreign", "someone else"] > 0.5


def test_plays_and_stories_are_not_given_to_the_federalists():
    papers = sl.load_counts("federalist-word1")
    known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    result = sl.attribute(
        known, sl.join(sl.load_counts("irish-word1-pieces"), "source"), meta=known.meta[["author"]]
    )
    assert result.verdicts.probability.max() < 0.9
    disputed = result.answer(papers.subset(papers.meta.author == "disputed"))
    assert result.verdicts["someone else"].median() > 2 * disputed.verdicts["someone else"].median()


def test_typography_changes_nothing(result):
    def edition(quote, dash, dots):
        return (
            QUESTIONED.texts["a00_w04"]
            .replace("l ", f"l{dash}")
            .replace("m ", f"m{dots} ")
            .replace("n ", f"n, {quote}")
        )

    answer = result.answer(sl.Corpus({"plain": edition('"', "--", "..."), "fine": edition("« ", " — ", "…")}))
    np.testing.assert_array_equal(*answer.scores.to_numpy())


@pytest.mark.parametrize("method", ["ridge", "delta"])
def test_evidence_finds_a_planted_habit(method):
    texts = {
        name: text.replace("bal ", "bal upon " if name < "a01" else "bal on ")
        for name, text in CORPUS.texts.items()
    }
    corpus = sl.Corpus(texts)
    result = sl.attribute(corpus.subset(KNOWN.meta.index), corpus.subset("a00_w04"), method=method)
    assert "upon" in result.evidence("a00_w04").index[:5]
    assert result.evidence("a00_w04", "a01").weight["upon"] < 0
    phrases = result.coloured("a00_w04", start=30)
    assert "".join(phrases.phrase).split() == texts["a00_w04"].split()[30:630]
    assert phrases.weight[phrases.phrase.str.contains("upon")].mean() > max(phrases.weight.mean(), 0)
    assert (result.stability == "a00").all(axis=None) and len(result.stability) >= 4


def test_rolling_finds_the_seam(result):
    joint = sl.Corpus({"joint": QUESTIONED.texts["a02_w04"] + " " + QUESTIONED.texts["a05_w04"]})
    from_counts = sl.attribute(sl.count(KNOWN), QUESTIONED).rolling(sl.count(sl.sample(joint, 250)))
    for table in (result.rolling(joint), from_counts):
        leader = table.idxmax(axis=1)
        assert (
            set(leader.loc[:2500]) == {"a02"} and set(leader.loc[3500:]) == {"a05"} and leader.index[0] == 500
        )


def test_impostors():
    table = sl.verify(KNOWN, QUESTIONED, "a03")
    assert list(table.index[table.verdict == "yes"]) == ["a03_w04"] and table.verdict["a00_w04"] == "no"
    assert sl.verify(KNOWN, QUESTIONED.subset("a08_w04"), "a03").score.item() == table.score["a08_w04"]


def test_impostors_of_another_genre_give_no_yes():
    papers, novels = sl.load_counts("federalist"), sl.load_counts("refcor-en")
    madison = papers.subset(papers.meta.author == "Madison")
    known = sl.concat([madison, novels.subset(novels.meta.index[:24])])
    table = sl.verify(known, papers.subset(papers.meta.author == "Hamilton"), "Madison")
    assert table.score.min() > 0.9 and "yes" not in set(table.verdict)


def test_zeta_by_hand():
    corpus = sl.Corpus({"a_1": "x y x z", "a_2": "x y y y", "b_1": "y z z w"})
    assert sl.zeta(corpus, "a", "b", size=2).zeta.to_dict() == {"x": 1.75, "y": 1.25, "w": 0.5, "z": 0.25}


def test_the_report_stands_alone_and_keeps_text_as_text(tmp_path):
    texts = {f"<script>{name}{{{{7*7}}}}": text for name, text in CORPUS.texts.items() if name < "a03"}
    corpus = sl.Corpus(texts)
    result = sl.attribute(corpus.subset(list(texts)[1:]), corpus.subset(list(texts)[:1]))
    sl.write_report(result, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;a00_w00{{7*7}}" in page
    assert page.count("src=") == page.count('src="data:image/svg') == 2
    assert hashlib.sha256(texts["<script>a00_w00{{7*7}}"].encode()).hexdigest() in page


@pytest.mark.parametrize(
    ("known", "options", "message"),
    [
        (KNOWN.subset("a00_w00"), {}, "two authors"),
        (KNOWN, {"prior": 15}, "between 0 and 1"),
        (KNOWN, {"method": "rigde"}, "'ridge'"),
    ],
)
def test_refusals(known, options, message):
    with pytest.raises(ValueError, match=message):
        sl.attribute(known, QUESTIONED, **options)
