"""The experiments of notebook 06, on authors."""

from typing import Any

import pandas as pd
from vogel_trials import PIECE_WORDS, USUAL_METHODS, Method, Trial, list_methods

import stylo_lab as sl


def _keep_undisputed(counts: sl.Counts) -> sl.Counts:
    return counts.subset(counts.meta.author.isin(["Hamilton", "Madison", "Jay"]))


def _add_form(counts: sl.Counts) -> sl.Counts:
    return sl.relabel(counts, form=counts.meta.genre.where(counts.meta.genre == "drama", "prose"))


federalist = Trial("federalist", keep=_keep_undisputed)
irish = Trial("irish")
irish_forms = Trial("irish", by="form", keep=_add_form)
plays = Trial("plays-de")
_all_papers = Trial("federalist")


def run_disputed_test(method: Method, size: int) -> pd.DataFrame:
    """Test every paper against Hamilton and Madison. The disputed ones have no label."""
    counts = _all_papers.cut_passages(method.unit, method.n, size)
    counts = counts.subset(counts.meta.author.isin(["Hamilton", "Madison", "disputed"]))
    labels = counts.meta.author.where(counts.meta.author != "disputed")
    return sl.category_test(sl.distances(sl.balance(counts, by=labels), method.measure), labels)


def judge_disputed(test: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    return sl.verdicts(test, alpha=alpha).query("label == '(questioned)'")


def run_unit_tests(size: int) -> dict[str, pd.DataFrame]:
    methods = USUAL_METHODS | {"tag triples": Method("pos", 3, "chi2")}
    return {name: run_disputed_test(method, size) for name, method in methods.items()}


def _add_combined(tests: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return tests | {"combined": sl.combine_tests(tests)}


def draw_p_for_madison(size: int) -> Any:
    tests = _add_combined(run_unit_tests(size))
    disputed = judge_disputed(tests["words"]).index
    table = pd.DataFrame({name: test.Madison for name, test in tests.items()}).loc[disputed]
    ax = sl.plot.grid(
        table.rename_axis("disputed paper"), digits=3, low_is_dark=True, title="p-value for Madison"
    )
    return sl.plot.footnote(ax, f"Papers shorter than the passages are left out: {12 - len(table)} of 12.")


def count_for_madison(tests: dict[str, pd.DataFrame], alpha: float) -> pd.DataFrame:
    rows = {}
    for name, test in _add_combined(tests).items():
        verdicts = judge_disputed(test, alpha)
        rows[name] = {
            "nearer to Madison": (verdicts.nearest == "Madison").sum(),
            "matches Madison": (verdicts.verdict == "matches Madison").sum(),
        }
    return pd.DataFrame(rows).T


def measure_homogeneity(d: pd.DataFrame, authors: pd.Series, alpha: float) -> pd.DataFrame:
    table = sl.homogeneity(sl.category_test(d), alpha=alpha)
    table["Kruskal-Wallis"] = (sl.kruskal_test(d).p <= alpha).groupby(authors).mean()
    return table


def run_cosine_tests() -> pd.DataFrame:
    pairs = irish_forms.cut_passages("letter", 2, 4000)
    contrasts = {"Yeats, Edgeworth": "author", "Wilde, Shaw": "author", "drama, prose": "form"}
    tests = {
        names: sl.cosine_test(pairs, *names.split(", "), by=by, across_authors=False)
        for names, by in contrasts.items()
    }
    return pd.DataFrame(tests).T


def draw_characters(unit: str, n: int, size: int) -> Any:
    d = sl.distances(sl.balance(plays.cut_passages(unit, n, size)), "chi2")
    return sl.plot.footnote(sl.plot.dendrogram(d), plays.describe_passages(size))


def _measure_gadsby(
    method: Method, size: int, alpha: float, without: tuple[str, ...] = ()
) -> dict[str, float]:
    known = sl.balance(irish.cut_passages(method.unit, method.n, size))
    pieces = sl.load_counts(f"lipogram-{method.unit}{method.n}-pieces")
    gadsby = sl.join(pieces, "source", every=max(1, size // PIECE_WORDS))
    d = sl.distances(sl.select(sl.concat([known, gadsby]), stop_words=without), method.measure)
    to_irish = d.loc[gadsby.meta.index, known.meta.index]
    among_irish = d.loc[known.meta.index, known.meta.index].where(d > 0)
    p = sl.category_test(d, known.meta.author).loc[gadsby.meta.index]
    return {
        "distance ratio": to_irish.mean(axis=None) / among_irish.mean(axis=None),
        "wrong significant": (p <= alpha).mean(axis=None),
    }


def draw_gadsby(unit: str, n: int, size: int, alpha: float) -> Any:
    rows = {name: _measure_gadsby(method, size, alpha) for name, method in list_methods(unit, n).items()}
    rows["letters but e"] = _measure_gadsby(USUAL_METHODS["letters"], size, alpha, without=("e",))
    ax = sl.plot.grid(
        pd.DataFrame(rows).T, percent=["wrong significant"], title="Gadsby among the Irish works"
    )
    return sl.plot.footnote(ax, irish.describe_passages(size))


def measure_shuffled_rates(size: int, alpha: float) -> pd.Series:
    trials = {"Federalist": federalist, "Irish": irish, "plays": plays}
    distances = {
        name: sl.distances(trial.cut_passages("letter", 1, size), "chi2") for name, trial in trials.items()
    }
    rates = {name: sl.cached(sl.shuffled_rate)(d, alpha=alpha) for name, d in distances.items()}
    rates["plays, each character counted"] = sl.cached(sl.shuffled_rate)(
        distances["plays"], per_work=False, alpha=alpha
    )
    return pd.Series(rates, name="significant")
