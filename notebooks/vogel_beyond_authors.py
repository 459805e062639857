"""The experiments of notebook 07, on speeches, party platforms, spam and music."""

from functools import cache
from typing import Any

import pandas as pd
from sklearn.feature_selection import VarianceThreshold
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from vogel_trials import Method, Trial, list_methods, measure_rates

import stylo_lab as sl

CONTESTS = ["Mozart and Schubert", "Mozart and Haydn"]


def _keep_modern(counts: sl.Counts) -> sl.Counts:
    return counts.subset((counts.meta.year >= 1934) & (counts.meta.author != "Joseph R Biden"))


def _keep_two_parties(counts: sl.Counts) -> sl.Counts:
    return counts.subset(counts.meta.party.isin(["Democratic", "Republican"]))


speeches = Trial("speeches", keep=_keep_modern)
platforms = Trial("manifestos", by="party", keep=_keep_two_parties)
_all_speeches = Trial("speeches")
_all_platforms = Trial("manifestos")


def _equalize_lengths(counts: sl.Counts) -> sl.Counts:
    return sl.balance(counts, by=["all"] * len(counts))


def _draw_on_one_axis(trial: Trial, title: str, unit: str, n: int, size: int) -> Any:
    counts = trial.cut_passages(unit, n, size)
    axis = sl.mds(sl.distances(_equalize_lengths(counts), "chi2"), components=1).scores
    ax = sl.plot.scatter(axis.join(counts.meta[["year", "party"]]), "year", "Axis 1", by="party", title=title)
    return sl.plot.footnote(ax, trial.describe_passages(size, balanced=False))


def draw_speeches_over_time(unit: str, n: int, size: int) -> Any:
    return _draw_on_one_axis(_all_speeches, "State of the Union addresses", unit, n, size)


def draw_platforms_over_time(unit: str, n: int, size: int) -> Any:
    return _draw_on_one_axis(_all_platforms, "Party platforms", unit, n, size)


def _measure_drift(method: Method, size: int) -> dict[str, float]:
    counts = _all_speeches.cut_passages(method.unit, method.n, size)
    d = sl.distances(_equalize_lengths(counts), method.measure)
    one_each = counts.meta.drop_duplicates("author").index
    between = sl.cached(sl.drift_test)(d.loc[one_each, one_each])
    within = sl.cached(sl.drift_test)(d, within="author")
    return {
        "between: rho": between["rho"],
        "between: p": between["p"],
        "within: rho": within["rho"],
        "within: p": within["p"],
    }


def tabulate_drift(unit: str, n: int, size: int) -> pd.DataFrame:
    return pd.DataFrame(
        {name: _measure_drift(method, size) for name, method in list_methods(unit, n).items()}
    ).T


def _correlate_axis(method: Method, size: int) -> dict[str, float]:
    counts = sl.balance(platforms.cut_passages(method.unit, method.n, size), by="party")
    axis = sl.mds(sl.distances(counts, method.measure), components=1).scores["Axis 1"]
    facts = {"year": counts.meta.year, "party": counts.meta.party == "Democratic"}
    return {name: abs(axis.corr(fact.astype(float), "spearman")) for name, fact in facts.items()}


def tabulate_axis_correlations(unit: str, n: int, size: int) -> pd.DataFrame:
    return pd.DataFrame(
        {name: _correlate_axis(method, size) for name, method in list_methods(unit, n).items()}
    ).T


def _pool_messages(unit: str, n: int, size: int) -> sl.Counts:
    return sl.join(sl.load_counts(f"spam-{unit}{n}"), "label", every=size)


@cache
def _score_naive_bayes(size: int) -> float:
    """Hold out each text in turn. Its new words are dropped."""
    counts = _pool_messages("word", 1, size)
    model = make_pipeline(VarianceThreshold(), MultinomialNB())
    return cross_val_score(model, counts.matrix, list(counts.meta.label), cv=LeaveOneOut()).mean()


@cache
def tabulate_spam(unit: str, n: int, size: int, alpha: float) -> pd.DataFrame:
    rows = {}
    for name, method in list_methods(unit, n).items():
        rows[name] = measure_rates(
            _pool_messages(method.unit, method.n, size), method.measure, "label", alpha, draws=1
        )
    rows["unbalanced letters"] = measure_rates(
        _pool_messages("letter", 1, size), "chi2", "label", alpha, draws=0
    )
    rows["naive Bayes on words"] = pd.Series({"right first": _score_naive_bayes(size)})
    return pd.DataFrame(rows).T


def draw_spam(unit: str, n: int, size: int, alpha: float) -> Any:
    title = f"Spam: messages in each text: {size}; alpha {alpha}"
    return sl.plot.grid(tabulate_spam(unit, n, size, alpha), percent=True, title=title)


def _load_melodies(table: str, composers: str, size: int) -> sl.Counts:
    pieces = sl.load_counts("music").meta
    return sl.load_counts(f"music-{table}").subset(
        pieces.author.isin(composers.split(" and ")) & (pieces.notes >= size)
    )


@cache
def tabulate_music(composers: str, unit: str, n: int, size: int, alpha: float) -> pd.DataFrame:
    def measure(table: str, measure: str = "chi2", draws: int = 3) -> pd.Series:
        return measure_rates(_load_melodies(table, composers, size), measure, "author", alpha, draws)

    rows = {
        name: measure(f"{method.unit}{method.n}", method.measure)
        for name, method in list_methods(unit, n).items()
    }
    rows["letters, lower-cased"] = measure("letter1-lower")
    rows["unbalanced letters"] = measure("letter1", draws=0)
    return pd.DataFrame(rows).T


def draw_music(composers: str, unit: str, n: int, size: int, alpha: float) -> Any:
    n_kept = _load_melodies("letter1", composers, size).meta.author.value_counts()
    n_all = sl.load_counts("music").meta.author.value_counts()
    kept = "; ".join(f"{n_kept[name]} of {n_all[name]} by {name}" for name in n_kept.index)
    ax = sl.plot.grid(
        tabulate_music(composers, unit, n, size, alpha), percent=True, title=f"{composers}, alpha {alpha}"
    )
    return sl.plot.footnote(
        ax, f"Pieces of {size} notes or more: {kept}. A balanced draw has {n_kept.min()} each."
    )


def measure_shuffled_rates(size: int, alpha: float) -> pd.Series:
    tables = {
        "speeches": (speeches.cut_passages("letter", 1, size), "author"),
        "platforms": (platforms.cut_passages("letter", 1, size), "party"),
        "spam": (_pool_messages("letter", 1, 2), "label"),
        "music": (sl.load_counts("music-letter1"), "author"),
    }
    rates = {}
    for name, (counts, by) in tables.items():
        rates[name] = sl.cached(sl.shuffled_rate)(
            sl.distances(counts, "chi2"), by, across_authors=False, alpha=alpha
        )
    return pd.Series(rates, name="significant")
