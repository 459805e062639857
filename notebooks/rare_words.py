"""The experiments of notebook 10, on rare words and on languages."""

from functools import cache
from typing import Any

import pandas as pd

import stylo_lab as sl

LANGUAGES = ["en", "fr", "de"]
BAND_STARTS = [0, 1000, 2000, 4000, 6000, 9000, 14000, 19000]
_BAND_WIDTH = 1000
_STEPS = [10, 20, 50, 100, 200, 320, 500, 800, 1250, 2000, 3200, 5000]
_LAST_RANK = "last rank of the band"


@cache
def _load_novels(language: str, part: str = "") -> sl.Counts:
    return sl.load_counts(f"refcor-{language}{part}")


@cache
def _select_band(language: str, start: int) -> sl.Counts:
    return sl.select(_load_novels(language), skip=start, n_mfw=_BAND_WIDTH)


@cache
def _score_bands(language: str, scaling: str = "z", p: float = 1) -> pd.DataFrame:
    settings = {"cosine": {"measure": "cosine"}, f"{scaling}, p = {p:g}": {"scaling": scaling, "p": p}}
    rows = []
    for line, setting in settings.items():
        for start in BAND_STARTS:
            rows.append(
                sl.sweep(_select_band(language, start), **setting).assign(
                    line=line, **{_LAST_RANK: start + _BAND_WIDTH}
                )
            )
    return pd.concat(rows)


def draw_bands(language: str, scaling: str, p: float) -> Any:
    return sl.plot.curves(
        _score_bands(language, scaling, p), _LAST_RANK, by="line", title=f"refcor-{language}"
    )


def tabulate_bands() -> pd.DataFrame:
    return pd.DataFrame(
        {language: _score_bands(language).set_index(["line", _LAST_RANK]).ari for language in LANGUAGES}
    )


def _measure_spread(language: str, start: int) -> dict[str, float]:
    rates = sl.vectors(_select_band(language, start), scaling="none")
    by_author = rates.groupby(_load_novels(language).meta.author)
    is_one_novels = rates.max() > rates.sum() / 2
    is_one_authors = by_author.sum().max() > rates.sum() / 2
    return {
        "mostly in one novel": is_one_novels.mean(),
        "mostly in one author": (is_one_authors & ~is_one_novels).mean(),
        "variance between authors": (by_author.transform("mean").var() / rates.var()).mean(),
    }


@cache
def tabulate_spread(language: str) -> pd.DataFrame:
    rows = {
        f"{start + 1:,} to {start + _BAND_WIDTH:,}": _measure_spread(language, start) for start in BAND_STARTS
    }
    return pd.DataFrame(rows).T


@cache
def _filter_words(language: str) -> dict[str, sl.Counts]:
    counts = _load_novels(language)
    uses = pd.Series(counts.matrix.sum(axis=0), counts.features)
    uses_in_lower_case = uses.reindex(uses.index.str.lower(), fill_value=0).to_numpy()
    rates = sl.vectors(counts, scaling="none", n_mfw=40_000)
    return {
        "all words": counts,
        "culling": sl.select(counts, culling=0.5),
        "no names": sl.select(counts, words=uses.index[uses_in_lower_case >= uses / 10]),
        "no one-novel words": sl.select(counts, words=rates.columns[rates.max() <= rates.sum() / 2]),
    }


def draw_filters(language: str, scaling: str, p: float, n_mfw: int) -> Any:
    steps = [step for step in (200, 500, 1000, 2000, 3200, 5000, 6500) if step < n_mfw] + [n_mfw]
    tables = _filter_words(language)
    runs = [
        sl.sweep(counts, scaling=scaling, p=p, n_mfw=steps).assign(words=name)
        for name, counts in tables.items()
    ]
    ax = sl.plot.curves(pd.concat(runs).query("n_mfw == n_features"), by="words", title=f"refcor-{language}")
    return sl.plot.footnote(ax, f"Culling leaves {len(tables['culling'].features):,} words.")


def tabulate_fall(language: str) -> pd.DataFrame:
    sizes = [2000, 10_000]
    runs = {
        name: sl.sweep(counts, "burrows", n_mfw=sizes) for name, counts in _filter_words(language).items()
    }
    runs["all words, normalized"] = sl.sweep(_load_novels(language), "burrows", transform="l2", n_mfw=sizes)
    return pd.DataFrame(
        {name: run.query("n_mfw == n_features").set_index("n_mfw").ari for name, run in runs.items()}
    ).T


def correlate_lengths(language: str) -> dict[int, float]:
    """Correlate the length of each novel's vector with the length of the novel, by rank."""
    counts = _load_novels(language)
    return {
        n: sl.vectors(counts, n_mfw=n).abs().sum(axis=1).corr(counts.lengths, "spearman")
        for n in (200, 2000, 10_000)
    }


def measure_coverage() -> pd.DataFrame:
    """Give the share of the text that the first words cover, with a row for each language and nMFW."""
    rows = []
    for language in LANGUAGES:
        counts = _load_novels(language, "-19k")
        covered = counts.frame().sum().cumsum() / counts.lengths.sum()
        rows += [(n, language, covered.iloc[n - 1]) for n in _STEPS]
    return pd.DataFrame(rows, columns=["n_mfw", "language", "share of the text covered"])


@cache
def _score_units(language: str) -> pd.DataFrame:
    tables = {
        "words": _load_novels(language, "-19k"),
        "character 3-grams": _load_novels(language, "-19k-char3"),
    }
    runs = []
    for name, counts in tables.items():
        runs.append(
            sl.cached(sl.sweep)(counts, ["burrows", "cosine", "adaptive"], n_mfw=_STEPS).assign(features=name)
        )
    return pd.concat(runs)


def draw_units(language: str) -> Any:
    axes = sl.plot.panels(2, size=(5, 3.6), sharey=True)
    for ax, (name, table) in zip(axes, _score_units(language).groupby("features", sort=False)):
        sl.plot.curves(table, by="measure", legend=ax is axes[1], title=f"{language}, {name}", ax=ax)
    return axes


def tabulate_peaks() -> pd.DataFrame:
    runs = pd.concat(
        [_score_units(language).assign(language=language) for language in LANGUAGES], ignore_index=True
    )
    peaks = runs.loc[runs.groupby(["features", "measure", "language"]).ari.idxmax()]
    return peaks.pivot(index=["features", "measure"], columns="language", values=["n_mfw", "ari"])
