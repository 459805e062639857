"""A call of every public function, and of every view of the explorer. Its inputs are made before the clock starts."""

from collections.abc import Callable
from functools import partial as call
from types import SimpleNamespace
from typing import Any

import pandas as pd

import stylo_lab as sl
from stylo_lab import plot
from stylo_lab.workbench.widgets.pictures import PICTURES

from .workloads import Workload

Jobs = dict[str, Callable[[Workload], Callable[[], Any]]]


def _tagger(text: str) -> list[SimpleNamespace]:
    """It stands in for spaCy, whose own time is not ours."""
    return [SimpleNamespace(idx=at, pos_="X", lemma_="x") for at in range(0, len(text), 50)]


def _drawn(draw: Callable[..., Any], *inputs: Any, **options: Any) -> Callable[[], Any]:
    return lambda: draw(*inputs, **options).figure.canvas.draw()


def _view(name: str, w: Workload) -> Callable[[], Any]:
    explorer = sl.explore(w.corpus, view="concordance")
    explorer.controls["word"].value = "upon"
    explorer.controls["view"].value = "concordance" if name != "concordance" else "why two texts differ"
    return call(setattr, explorer.controls["view"], "value", name)


def _pair(w: Workload) -> pd.DataFrame:
    return sl.contributions(w.counts, *w.names[:2])


def _as_one_text(w: Workload) -> sl.Corpus:
    return sl.Corpus({"all": " ".join(w.strings.values())})


def _curve(w: Workload) -> pd.DataFrame:
    return sl.sweep(w.counts, n_mfw=[100, 200])


LINEAR: Jobs = {
    "Corpus": lambda w: w.fresh,
    "read_corpus": lambda w: call(sl.read_corpus, w.folder),
    "check_corpus": lambda w: call(sl.check_corpus, w.corpus),
    "check_corpus, shared footer": lambda w: call(sl.check_corpus, w.with_footers),
    "divide": lambda w: call(sl.divide, w.in_chapters),
    "normalize": lambda w: call(sl.normalize, w.corpus, "early-modern"),
    "tag": lambda w: call(sl.tag, w.corpus, model=_tagger),
    "relabel": lambda w: call(sl.relabel, w.corpus, author=dict.fromkeys(w.names[::2], "new")),
    "sample": lambda w: call(sl.sample, w.corpus, 250),
    "sample, tagged TEI": lambda w: call(sl.sample, w.tagged_tei, 100),
    "sample, letters": lambda w: call(sl.sample, w.corpus, 500, unit="letter", n_samples=1),
    "balance": lambda w: call(sl.balance, w.counts),
    "join": lambda w: call(sl.join, w.corpus),
    "count": lambda w: call(sl.count, w.corpus),
    "count, 3-grams": lambda w: call(sl.count, w.corpus, n=3),
    "count, characters": lambda w: call(sl.count, w.corpus, "char", 4),
    "Counts": lambda w: call(w.counts.subset, w.names[::2]),
    "concat": lambda w: call(sl.concat, [w.counts.subset(w.names[half::2]) for half in (0, 1)]),
    "select": lambda w: call(sl.select, w.counts, culling=0.1, stop_words=sl.pronouns("en")),
    "vectors": lambda w: call(sl.vectors, w.counts),
    "contributions": lambda w: call(sl.contributions, w.counts, *w.names[:2]),
    "distinctive": lambda w: call(sl.distinctive, w.counts, "a000"),
    "zeta": lambda w: call(sl.zeta, w.corpus, "a000", "a001", size=250),
    "concordance": lambda w: call(sl.concordance, w.corpus, "the"),
    "cosine_test": lambda w: call(sl.cosine_test, w.counts, "a000", "a001"),
    "simulate": lambda w: call(
        sl.simulate, authors=w.n_authors, works=w.n_texts // w.n_authors, words=w.n_words
    ),
    "load_counts": lambda w: call(sl.load_counts, w.written(sl.Counts.save, "saved.counts")),
    "write_table": lambda w: call(sl.write_table, w.counts, w.scratch / "table.txt"),
    "read_table": lambda w: call(sl.read_table, w.written(sl.write_table, "table.txt")),
    "write_wordlist": lambda w: call(sl.write_wordlist, w.counts, w.scratch / "words.txt"),
    "read_wordlist": lambda w: call(sl.read_wordlist, w.written(sl.write_wordlist, "words.txt")),
    "open_study": lambda w: call(sl.open_study, w.scratch / "study", source=w.folder),
    "attribute": lambda w: call(sl.attribute, w.known, w.questioned),
    "Attribution.answer": lambda w: call(w.result.answer, prior=0.5),
    "Attribution.answer, another text": lambda w: call(w.result.answer, w.shared),
    "Attribution.rolling": lambda w: call(w.result.rolling, w.shared, size=500),
    "Attribution.segments": lambda w: call(w.result.segments, w.shared),
    "Attribution.evidence": lambda w: call(w.result.evidence, w.names[0]),
    "Attribution.coloured": lambda w: call(w.result.coloured, w.names[0]),
    "second_opinions": lambda w: call(sl.second_opinions, w.result),
    "write_report": lambda w: call(sl.write_report, w.result, w.scratch / "report.html"),
    "verify": lambda w: call(sl.verify, w.known, w.questioned, "a000"),
    "likelihood_ratio": lambda w: call(sl.likelihood_ratio, *w.one_suspect),
    "date": lambda w: call(sl.date, w.known, w.questioned),
    "breaks": lambda w: call(sl.breaks, _as_one_text(w)),
    "plot.dates": lambda w: _drawn(plot.dates, sl.date(w.known)),
    "plot.trend": lambda w: _drawn(plot.trend, sl.date(w.known).curve("the")),
    "plot.breaks": lambda w: _drawn(plot.breaks, sl.breaks(_as_one_text(w))),
    "show": lambda w: call(sl.show, w.corpus.meta),
    "plot.lengths": lambda w: _drawn(plot.lengths, sl.check_corpus(w.corpus)),
    "plot.bars": lambda w: _drawn(plot.bars, w.counts.lengths.groupby(w.counts.meta["author"]).sum()),
    "plot.profile": lambda w: _drawn(plot.profile, sl.vectors(w.counts, n_mfw=50).iloc[:2]),
    "plot.scatter": lambda w: _drawn(plot.scatter, sl.vectors(w.counts, n_mfw=50), "the", "of"),
    "plot.projection": lambda w: _drawn(plot.projection, sl.pca(w.counts), loadings=20),
    "plot.contributions": lambda w: _drawn(plot.contributions, _pair(w)),
    "plot.curves": lambda w: _drawn(plot.curves, _curve(w)),
    "plot.zeta": lambda w: _drawn(plot.zeta, sl.zeta(w.counts, "a000", "a001")),
    "plot.grid": lambda w: _drawn(plot.grid, w.result.probabilities),
    "plot.evidence": lambda w: _drawn(plot.evidence, w.result.evidence(w.names[0])),
    "plot.coloured": lambda w: _drawn(plot.coloured, w.result.coloured(w.names[0])),
    "plot.rolling": lambda w: _drawn(plot.rolling, w.result.rolling(w.shared)),
    "plot.segments": lambda w: _drawn(plot.segments, w.result.segments(w.shared)),
    "plot.save": lambda w: call(plot.save, plot.projection(sl.pca(w.counts)), w.scratch / "figure"),
}
# All pairs of texts, or of texts and authors, are their input or their answer.
PAIRWISE: Jobs = {
    "distances": lambda w: call(sl.distances, w.counts),
    "distances, burrows": lambda w: call(sl.distances, w.counts, "burrows"),
    "distances, chi2": lambda w: call(sl.distances, w.counts, "chi2"),
    "distances, adaptive": lambda w: call(sl.distances, w.counts, "adaptive"),
    "neighbours": lambda w: call(sl.neighbours, w.counts),
    "linkage": lambda w: call(sl.linkage, w.d),
    "cluster": lambda w: call(sl.cluster, w.d),
    "cluster, no known authors": lambda w: call(sl.cluster, w.d, "silhouette"),
    "cluster, no known authors, a sixth": lambda w: call(sl.cluster, w.d.iloc[::6, ::6], "silhouette"),
    "medoids": lambda w: call(sl.medoids, w.d),
    "score": lambda w: call(sl.score, w.d),
    "sweep": lambda w: call(sl.sweep, w.counts, n_mfw=[100, 500, 2000]),
    "uncertainty": lambda w: call(sl.uncertainty, w.counts),
    "compare": lambda w: call(sl.compare, w.counts, "cosine", "burrows", n_mfw=500),
    "cached": lambda w: call(sl.cached(sl.distances), w.counts),
    "pca": lambda w: call(sl.pca, w.counts),
    "mds": lambda w: call(sl.mds, w.d),
    "consensus_tree": lambda w: call(sl.consensus_tree, w.counts),
    "consensus_network": lambda w: call(sl.consensus_network, w.counts),
    "ranked_pairs": lambda w: call(sl.ranked_pairs, w.d),
    "category_test": lambda w: call(sl.category_test, w.d),
    "kruskal_test": lambda w: call(sl.kruskal_test, w.d),
    "shuffled_rate": lambda w: call(sl.shuffled_rate, w.d, shuffles=5),
    "drift_test": lambda w: call(sl.drift_test, w.d, across_authors=False),
    "factors": lambda w: call(sl.factors, w.d, ["author", "year"]),
    "sweep_factors": lambda w: call(sl.sweep_factors, w.counts, n_mfw=[100, 500]),
    "plot.factors": lambda w: _drawn(plot.factors, sl.factors(w.d, permutations=9)),
    "distances, adjusted": lambda w: call(sl.distances, w.counts, adjust_for="year"),
    "combine_tests": lambda w: call(sl.combine_tests, [w.p, w.p]),
    "agreement": lambda w: call(sl.agreement, {"one": w.p, "other": w.p}),
    "verdicts": lambda w: call(sl.verdicts, w.p),
    "homogeneity": lambda w: call(sl.homogeneity, w.p),
    "category_scores": lambda w: call(sl.category_scores, w.p),
    "code": lambda w: call(sl.code, w.d),
    "methods": lambda w: call(sl.methods, w.d),
    "export": lambda w: call(sl.export, w.d, w.scratch / "d.csv"),
    "export, xlsx": lambda w: call(sl.export, w.d, w.scratch / "d.xlsx"),
    "write_distances": lambda w: call(sl.write_distances, w.d, w.scratch / "d.txt"),
    "write_newick": lambda w: call(sl.write_newick, w.d, w.scratch / "d.nwk"),
    "write_gephi": lambda w: call(sl.write_gephi, sl.consensus_network(w.counts), w.scratch),
    "plot.dendrogram": lambda w: _drawn(plot.dendrogram, w.d),
    "plot.heatmap": lambda w: _drawn(plot.heatmap, w.d),
    "plot.consensus_tree": lambda w: _drawn(plot.consensus_tree, sl.consensus_tree(w.counts)),
    "plot.network": lambda w: _drawn(plot.network, sl.consensus_network(w.counts.subset(w.names[::2]))),
    "explore": lambda w: call(sl.explore, w.counts),
    **{f"explore, {name}": call(_view, name) for name in PICTURES},
}
# Their work does not depend on the corpus.
FIXED: Jobs = {
    "bundled_tables": lambda w: sl.bundled_tables,
    "example_corpus": lambda w: sl.example_corpus,
    "fetch_corpus": lambda w: call(sl.fetch_corpus, "federalist"),
    "published": lambda w: call(sl.published, "en"),
    "pronouns": lambda w: call(sl.pronouns, "en"),
    "upload": lambda w: sl.upload,
    "live": lambda w: call(sl.live, lambda n_mfw: w.counts.frame(n_mfw).head(), n_mfw=100),
    "Record": lambda w: call(sl.Record(w.scratch / "record").table, "meta", w.corpus.meta),
    "plot.panels": lambda w: call(plot.panels, 2),
    "plot.footnote": lambda w: call(plot.footnote, plot.contributions(_pair(w)), "A remark."),
    "plot.reliability": lambda w: _drawn(
        plot.reliability, pd.DataFrame({"probability": [0.9], "share right": [0.9], "answers": [9]})
    ),
    "plot.tippett": lambda w: _drawn(plot.tippett, sl.likelihood_ratio(*w.one_suspect).trials()),
}
