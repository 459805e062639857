import hashlib

import numpy as np
import pandas as pd
import pytest
import synthetic
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

import stylo_lab as sl
from stylo_lab.attribution.calibration import Calibration, Trials
from stylo_lab.attribution.methods import Space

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
    assert (
        result.verdicts.verdict.iloc[0].startswith("Probably a00")
        and "none of these" in result.verdicts.verdict.iloc[-1]
    )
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
    np.testing.assert_allclose(
        together.probabilities.loc[["a01_w04"]], alone.probabilities, rtol=0, atol=1e-12
    )
    assert alone.verdicts.nearest.item() == "a01"


def test_the_order_of_known_texts_and_the_workers_do_not_matter(result):
    backwards = sl.Corpus(dict(reversed(list(KNOWN.texts.items()))))
    assert sl.attribute(backwards, QUESTIONED, n_jobs=1).probabilities.equals(result.probabilities)


def test_validation_does_not_reward_recognizing_a_work():
    no_authors = synthetic.corpus(authors=4, works=9, habit=0, drift=1)
    asked = no_authors.meta.index.str.endswith("w08")
    result = sl.attribute(sl.sample(no_authors.subset(~asked), 500), no_authors.subset(asked))
    assert result.accuracy.accuracy.max() < 0.45
    assert result.verdicts.verdict.str.startswith("Cannot tell").all()


def test_ridge_equals_scikit_learn(result):
    model = result.fitted.model
    rows = model.training()
    space, asked = Space(rows, 40_000), model.cut(QUESTIONED, lambda _, total: [(0, 1000)])
    theirs = Ridge(0.5, fit_intercept=False).fit(
        space.dense(rows.counts, rows.totals), np.eye(8)[rows.authors] - 1 / 8, space.weights
    )
    np.testing.assert_allclose(
        model.score(asked.matrix, asked.totals),
        theirs.predict(space.dense(asked.matrix, asked.totals)),
        atol=0.005,
    )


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


def test_calibration_recovers_known_probabilities():
    random = np.random.default_rng(0)
    authors = np.arange(6000) % 5
    scores = (
        random.normal(size=(6000, 5)) + 1.5 * np.eye(5)[authors]
    )  # so the true posterior is softmax(1.5 s)
    table = pd.DataFrame(
        {"author": authors, "work": range(6000), "length": 100, "absent": False, "author's works": 1200}
    )
    ours = Calibration(Trials(table, scores), [100]).probabilities(scores, np.full(6000, 100), 0)
    truth = np.exp(1.5 * scores)
    np.testing.assert_allclose(ours[:, :-1], truth / truth.sum(axis=1, keepdims=True), atol=0.03)


def test_too_few_texts_give_a_ranking_only(tmp_path):
    result = sl.attribute(KNOWN.subset(["a00_w00", "a01_w00"]), QUESTIONED.subset("a01_w04"))
    assert result.probabilities is None and "ranking only" in result.verdicts.verdict.item()
    assert result.ranking.iloc[0].to_dict() == {"a00": 2, "a01": 1}
    sl.write_report(result, tmp_path / "r.html")
    assert "ranking without probabilities" in (tmp_path / "r.html").read_text("utf-8")


def test_two_candidates_do_not_absorb_a_stranger():
    result = sl.attribute(KNOWN.subset(KNOWN.meta.author < "a02"), QUESTIONED)
    assert list(result.verdicts.probability >= 0.9) == [True, True, *[False] * 7]


def test_texts_outside_what_was_tested(result):
    text = QUESTIONED.texts["a00_w04"]
    odd = result.answer(
        sl.Corpus({"tiny": text[:3], "foreign": text.replace(" ", "x "), "a00_w00": KNOWN.texts["a00_w00"]})
    )
    for name, remark in (
        ("tiny", "shorter"),
        ("a00_w00", "overlaps the known text a00_w00"),
    ):
        assert remark in odd.verdicts.verdict[name]
    assert odd.probabilities.loc["tiny", "someone else"] == pytest.approx(0.15)
    assert odd.probabilities.loc["foreign", "someone else"] > 0.5


def test_plays_and_stories_are_not_given_to_the_federalists():
    papers = sl.load_counts("federalist-word1")
    known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    result = sl.attribute(known, sl.join(sl.load_counts("irish-word1-pieces"), "source"))
    assert (
        result.verdicts.probability.max() < 0.9
        and result.verdicts.verdict.str.contains("unlike all").mean() > 0.5
    )
    assert (
        not result.answer(papers.subset(papers.meta.author == "disputed"))
        .verdicts.verdict.str.contains("unlike")
        .any()
    )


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
    assert page.count("src=") == page.count('src="data:image/png') == 2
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
