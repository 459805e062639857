"""Dating with a whole year, or a whole president, left out of everything, beside a lasso on 1,000 words."""

import warnings

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV

import stylo_lab as sl

from . import seconds, show


def _date_by_lasso(known: sl.Counts, questioned: sl.Counts) -> np.ndarray:
    lasso = LassoCV(cv=5, eps=0.01, tol=0.01).fit(sl.vectors(known, n_mfw=1000), known.meta["year"])
    return lasso.predict(sl.vectors(questioned, n_mfw=1000, reference=known))


def _measure_error(estimates: pd.Series, years: pd.Series) -> float:
    return np.sqrt(np.square(estimates - years).mean())


def measure(corpus: sl.Corpus, held_out: str) -> dict[str, float]:
    counts = sl.count(corpus, lowercase=True)
    groups = corpus.meta[held_out]
    parts = []
    for group in groups.unique():
        is_out = groups == group
        estimates = sl.date(corpus.subset(~is_out), corpus.subset(is_out)).estimates
        lasso = _date_by_lasso(counts.subset(~is_out), counts.subset(is_out))
        parts.append(estimates.assign(lasso=lasso, guess=corpus.meta["year"][~is_out].mean()))
    table = pd.concat(parts).assign(true=corpus.meta["year"])
    dated = table.dropna(subset="year")
    return {
        "works": len(table),
        "given a year": len(dated),
        "error": _measure_error(dated["year"], dated["true"]),
        "lasso's": _measure_error(table["lasso"], table["true"]),
        "the mean's": _measure_error(table["guess"], table["true"]),
        "inside": dated["true"].between(dated["earliest"], dated["latest"]).mean(),
    }


def measure_outside(corpus: sl.Corpus) -> dict[str, float]:
    """The first or the last third of the years is unknown, and the middle third is tried from the other works."""
    years = corpus.meta["year"]
    early, late = years.quantile([1 / 3, 2 / 3])
    outside = [
        sl.date(corpus.subset(~is_out), corpus.subset(is_out)).estimates
        for is_out in (years < early, years > late)
    ]
    middle = years[years.between(early, late)].unique()
    inside = [
        sl.date(corpus.subset(years != year), corpus.subset(years == year)).estimates for year in middle
    ]
    return {
        name: pd.concat(tables)["verdict"].str.contains("outside|No year").mean()
        for name, tables in {"outside, said so": outside, "middle, said so": inside}.items()
    }


def main() -> None:
    warnings.simplefilter("ignore")
    works = sl.fetch_corpus("dated-fr")
    authors = {
        author: works.subset(works.meta["author"] == author) for author in works.meta["author"].unique()
    }
    rows = {author: measure(corpus, "year") | measure_outside(corpus) for author, corpus in authors.items()}
    rows["speeches"] = measure(sl.fetch_corpus("speeches"), "author")
    show("dating", pd.DataFrame(rows).T)

    zola = sl.Corpus(dict(authors["zola"].texts), authors["zola"].meta)  # nothing is split yet
    text = authors["greville"].subset(authors["greville"].meta.index[0])
    show("dating_speed", pd.DataFrame({"seconds": [seconds(lambda: sl.date(zola, text))]}))
