"""The experiments of notebook 09, on Adaptive Delta and on the significance of a difference."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import stylo_lab as sl

LANGUAGES = ["en", "fr", "de"]
LENGTHS = ["2k", "5k", "19k", "whole"]
SIZES = [500, 1000, 2000, 5000]
_N_DRAWS = 6


@cache
def load_novels(language: str, length: str = "whole") -> sl.Counts:
    return sl.load_counts(f"refcor-{language}" if length == "whole" else f"refcor-{language}-{length}")


@cache
def _score_recipe(language: str, length: str, scaling: str, transform: str, metric: str) -> float:
    stages = {"scaling": scaling, "transform": transform, "metric": metric}
    return sl.cached(sl.sweep)(load_novels(language, length), n_mfw=SIZES, **stages).ari.mean()


def score_recipes(recipes: dict[str, tuple[str, str, str]], length: str) -> pd.DataFrame:
    """Give the mean ARI of each recipe (rows) in each language."""
    columns = {}
    for language in LANGUAGES:
        columns[language] = {
            name: _score_recipe(language, length, *recipe) for name, recipe in recipes.items()
        }
    return pd.DataFrame(columns)


def score_both(counts: sl.Counts, k: str | None = None) -> pd.Series:
    runs = sl.cached(sl.sweep)(counts, ["cosine", "adaptive"], n_mfw=[500, 2000], k=k)
    return runs.groupby("measure").ari.mean()[["cosine", "adaptive"]]


def _draw_corpus(language: str, works: list[int], seed: int) -> sl.Counts:
    """Draw a corpus whose authors have these numbers of works."""
    passages = load_novels(language, "5k")
    meta = passages.meta.sample(frac=1, random_state=seed)
    allowed = meta.author.map(dict(zip(meta.author.unique(), works)))
    return passages.subset(meta.groupby("author").cumcount() < allowed)


def score_design(works: list[int], k: str | None = None) -> pd.Series:
    corpora = [_draw_corpus(language, works, seed) for language in LANGUAGES for seed in range(_N_DRAWS)]
    return pd.DataFrame([score_both(corpus, k) for corpus in corpora]).mean()


def score_other_corpora() -> dict[str, pd.Series]:
    papers = sl.load_counts("federalist")
    speeches = sl.load_counts("speeches")
    corpora = {
        "Federalist": papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"])),
        "speeches since 1900": speeches.subset(speeches.meta.year >= 1900),
    }
    corpora |= {name: sl.load_counts(name) for name in ("irish", "plays-de", "manifestos", "music")}
    return {name: score_both(counts) for name, counts in corpora.items()}


def _measure_nine_novels(language: str, n_authors: int, measure: str) -> pd.Series:
    """Give the distances among the first three authors' novels, within a corpus of the first `n_authors`."""
    counts = load_novels(language)
    author_number = pd.Series(pd.factorize(counts.meta.author)[0], counts.meta.index)
    d = sl.distances(counts.subset(author_number < n_authors), measure)
    nine = author_number.index[author_number < 3]
    return sl.ranked_pairs(d.loc[nine, nine]).set_index(["first", "second"]).distance


def measure_shift(language: str, measure: str) -> dict[str, float]:
    in_whole = _measure_nine_novels(language, 25, measure)
    in_half = _measure_nine_novels(language, 12, measure)
    change = (in_half - in_whole).abs().mean() / in_whole.std()
    return {
        "mean change, in standard deviations": change,
        "rank correlation": in_half.corr(in_whole, "spearman"),
    }


@cache
def _measure_band(language: str, length: str, **setting: Any) -> pd.DataFrame:
    steps = [100, 200, 500, 1000, 2000, 5000]
    return sl.cached(sl.uncertainty)(load_novels(language, length), n_mfw=steps, resamples=20, **setting)


def draw_bands(language: str, length: str, scaling: str, p: float) -> Any:
    settings = {"adaptive": {"measure": "adaptive"}, "cosine": {"measure": "cosine"}}
    settings[f"{scaling}, p = {p:g}"] = {"scaling": scaling, "p": p}
    table = pd.concat(
        [_measure_band(language, length, **setting).assign(line=name) for name, setting in settings.items()]
    )
    table.attrs["settings"] = {"features": "words", "band": "95%"}
    return sl.plot.curves(table, by="line", title=f"refcor-{language}, {length}")


def draw_paired_test(language: str, length: str, measure: str, n_mfw: int) -> Any:
    counts = load_novels(language, length)
    n_used = min(n_mfw, len(counts.features))
    test = sl.cached(sl.compare)(counts, measure, "cosine", n_mfw=n_used)
    title = f"{measure} (first) against cosine (second): {language}, {length}, nMFW {n_used:,}"
    ax = sl.plot.grid(test.to_frame("ARI").T, digits=3, title=title)
    if n_used < n_mfw:
        sl.plot.footnote(
            ax, f"The bundled table of these passages has {n_used:,} words, so a higher nMFW changes nothing."
        )
    return ax


def pool_tests(length: str, first: Any, second: Any) -> dict[str, float]:
    """Test a difference in each language. Stouffer's method pools the p-values, and minds which side won."""
    tests = {}
    for language in LANGUAGES:
        tests[language] = sl.cached(sl.compare)(
            load_novels(language, length), first, second, n_mfw=SIZES, resamples=30
        )
    table = pd.DataFrame(tests).T
    z = (np.sign(table.difference) * stats.norm.isf(table.p / 2)).sum() / np.sqrt(len(LANGUAGES))
    return {
        "difference": table.difference.mean(),
        **table.p.add_prefix("p, "),
        "pooled p": 2 * stats.norm.sf(abs(z)),
    }


def score_whole_novels() -> pd.DataFrame:
    runs = {
        language: sl.cached(sl.sweep)(load_novels(language), ["cosine", "adaptive"], n_mfw=SIZES)
        for language in LANGUAGES
    }
    return pd.DataFrame({language: table.groupby("measure").ari.mean() for language, table in runs.items()})
