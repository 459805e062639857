"""The caption, the code and the methods paragraph say what was run, in its order."""

import html
import inspect
import re

import numpy as np
import pandas as pd
import pytest
import synthetic

import stylo_lab as sl

IRISH = sl.load_counts("irish")
PAPERS = sl.load_counts("federalist")
SOME = IRISH.meta.index[:12]


def d():
    return sl.distances(sl.balance(IRISH, 3000, seed=3), "chi2", n_mfw=300)


def practice():
    return sl.example_corpus(words=1200, seed=2)


def attribution():
    known = PAPERS.subset(PAPERS.meta.author.isin(["Madison", "Jay"]))
    return sl.attribute(known, PAPERS.subset("federalist_51"), prior=0.3)


def simulated():
    return sl.simulate(authors=8, seed=4)


RESULTS = {
    "vectors": lambda: sl.vectors(IRISH.subset(SOME), n_mfw=9, transform="clamp1.5", reference=IRISH),
    "select": lambda: sl.select(IRISH, words=iter(["of", "it's", "the"]), stop_words={"THE"}).frame(),
    "sample": lambda: sl.count(
        sl.sample(practice(), 300, method="random", n_samples=2), "char", [1, 2]
    ).frame(9),
    "join": lambda: sl.count(sl.join(practice(), every=2), contractions=True).frame(9),
    "normalize": lambda: sl.count(sl.normalize(sl.normalize(practice(), "latin"), {"the": "ye"})).frame(9),
    "medoids": lambda: sl.medoids(d()),
    "rebuilt": lambda: sl.count(sl.Corpus(practice().texts)).frame(9),
    "concat": lambda: sl.concat([IRISH.subset(SOME), sl.load_counts("lipogram")]).frame(9),
    "infinite p": lambda: sl.distances(IRISH, p=np.inf),
    "part": lambda: sl.cluster(sl.distances(IRISH).loc[SOME, SOME], "silhouette", method="average"),
    "score": lambda: sl.score(d(), sl.cluster(d(), 4), by=IRISH.meta.genre),
    "sweep": lambda: sl.sweep(IRISH, ["burrows", "cosine"], n_mfw=np.array([10, 50])),
    "uncertainty": lambda: sl.uncertainty(simulated(), n_mfw=20, resamples=10),
    "compare": lambda: sl.compare(
        simulated(), "cosine", {"counts": sl.select(simulated(), skip=50)}, resamples=10
    ),
    "verdicts": lambda: sl.verdicts(
        sl.combine_tests([sl.category_test(d()), sl.category_test(sl.distances(IRISH))])
    ),
    "homogeneity": lambda: sl.homogeneity(sl.category_test(d(), "genre")),
    "category_scores": lambda: sl.category_scores(sl.category_test(d())),
    "agreement": lambda: sl.agreement({"one": sl.category_test(d())}),
    "kruskal_test": lambda: sl.kruskal_test(d()),
    "ranked_pairs": lambda: sl.ranked_pairs(d()),
    "cosine_test": lambda: sl.cosine_test(IRISH, list(SOME[:3]), list(SOME[3:])),
    "drift_test": lambda: sl.drift_test(d(), permutations=9),
    "pca": lambda: sl.pca(IRISH, n_mfw=30).loadings,
    "mds": lambda: sl.mds(d()).scores,
    "neighbours": lambda: sl.score(sl.neighbours(IRISH, "burrows", k=3)),
    "network": lambda: sl.consensus_network(IRISH, "eder", n_mfw=range(10, 40, 10)),
    "tree": lambda: sl.plot.consensus_tree(sl.consensus_tree(IRISH, strength=0.7, rooted=False)),
    "dendrogram": lambda: sl.plot.dendrogram(d(), scores=sl.score(d()), method="ward.D"),
    "heatmap": lambda: sl.plot.heatmap(d()),
    "contributions": lambda: sl.contributions(IRISH, *SOME[:2], "manhattan"),
    "distinctive": lambda: sl.distinctive(IRISH, "drama", by="genre"),
    "zeta": lambda: sl.zeta(practice(), "eliot", "dickens", size=200),
    "concordance": lambda: sl.concordance(practice(), "the", limit=3),
    "check": lambda: sl.check_corpus(practice()),
    "published": lambda: sl.published("fr"),
    "probabilities": lambda: attribution().answer(prior=0.6).probabilities,
    "accuracy": lambda: attribution().accuracy,
    "stability": lambda: attribution().stability,
    "evidence": lambda: attribution().evidence("federalist_51"),
    "rolling": lambda: attribution().rolling(sl.load_counts("federalist-joint-pieces")),
    "segments": lambda: sl.plot.segments(attribution().segments(sl.load_counts("federalist-joint-pieces"))),
    "verify": lambda: sl.verify(
        IRISH.subset(SOME), PAPERS.subset("federalist_51"), IRISH.meta.author.iloc[0]
    ),
}


def run(code, **variables):
    *lines, last = code.splitlines()
    exec("\n".join(lines), variables)
    return eval(last, variables)


@pytest.mark.parametrize("name", RESULTS)
def test_the_code_makes_the_result_again_and_the_paragraph_is_whole(name):
    result = RESULTS[name]()
    again = run(sl.code(result))
    assert getattr(again, "numbers", again).equals(getattr(result, "numbers", result))
    assert sl.methods(again) == sl.methods(result)
    assert not re.search(r"None|[{}]|not recorded|\.\.", sl.methods(result))


def test_every_recorded_stage_has_a_sentence():
    recorded = {name for name in sl.__all__ if hasattr(getattr(sl, name), "__wrapped__")}
    silent = {name for name in recorded if "describe" not in inspect.getsource(getattr(sl, name))}
    assert silent == {"load_counts", "check_corpus"}  # these change nothing


def test_what_cannot_be_written_down_is_asked_for():
    one, other = synthetic.corpus(), synthetic.corpus(authors=4)
    result = sl.distances(sl.count(one), scaling=np.log1p, reference=sl.count(other))
    assert "# This needs your own corpus, own_scaling ('log1p'), corpus_2." in sl.code(result)
    assert run(sl.code(result), corpus=one, corpus_2=other, own_scaling=np.log1p).equals(result)


def test_a_users_text_stays_text_in_the_code():
    name = "x'); import os; ('\n"
    corpus = sl.Corpus({name: "one", "b": "two"})
    assert list(run(sl.code(corpus.subset(name)), corpus=corpus).texts) == [name]


def caption(counts):
    return " ".join(sl.plot.dendrogram(sl.distances(counts)).get_title("left").split())


def test_steps_are_told_as_they_happened():
    culled_first = sl.select(IRISH, culling=0.5).subset(SOME)
    subset_first = sl.select(IRISH.subset(SOME), culling=0.5)
    assert "Culled at 50% of 25 texts; 12 of 25 texts" in caption(culled_first)
    assert "12 of 25 texts; culled at 50% of 12 texts" in caption(subset_first)
    assert re.search("50% of the 25 texts.*kept 12 of the 25", sl.methods(culled_first))
    assert re.search("kept 12 of the 25.*50% of the 12 texts", sl.methods(subset_first))
    twice = sl.select(sl.select(IRISH, skip=10), skip=5)
    assert "First 10 skipped; first 5 skipped" in caption(twice) and twice.settings["skip"] == 15
    joined = sl.join(sl.balance(IRISH, 1000))
    assert "balanced_to" not in joined.settings and re.search(
        "balanced to 1,000 tokens.*joined by author", caption(joined)
    )


def test_no_stage_changes_its_input():
    before = IRISH.history
    sl.select(IRISH)
    sl.sweep(IRISH, meta=IRISH.meta.assign(author=IRISH.meta.genre))
    assert IRISH.history == before and IRISH.meta.author.nunique() == 5


def test_the_report_tells_every_step(tmp_path):
    counts = sl.select(
        sl.count(synthetic.corpus(), lowercase=True), stop_words=["bal"], culling=0.5, n_mfw=200
    )
    asked = pd.Series(counts.meta.index == "a00_w00", counts.meta.index)
    sl.write_report(sl.attribute(counts.subset(~asked), counts.subset(asked)), tmp_path / "r.html")
    page = html.unescape((tmp_path / "r.html").read_text("utf-8"))
    steps = (
        "lower-cased",
        r"removed 1 feature \(bal\)",
        "50% of the 9 texts",
        "first 200",
        "8 of the 9",
        "at most 200 words",
    )
    assert re.search(".*".join(steps), page)
    # The method's own, higher limit on the features is not told, since it was never reached.
    assert set(re.findall(r"at most ([\d,]+) (?:words|features)", page)) == {"200"}
