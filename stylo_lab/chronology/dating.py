"""When was it written? A year for each text, from the dated works of one author or of a period."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import regex

from ..attribution.inputs import make_comparable
from ..attribution.representation.passages import span_whole
from ..core.corpus import require_corpus
from ..core.counts import Texts, override_meta
from ..core.history import History
from ..core.metadata import get_labels
from ..core.recording import describe, recorded, recorded_attribute
from ..core.wording import join_with_and, pluralize
from ..core.words import UNSPACED_SIGN
from ..core.written import spell_as_counted
from ..exploring.concordance import concordance
from ..features.counting import count
from .dated_works import DatedWorks, list_dated
from .regression import YearRegression
from .trends import OWN, PER, SHARED, DatedRoots, list_trends, read_contemporaries
from .trials import LEVEL, WHOLE, CrossValidation, Trials, choose_tested_length

_MOST_NAMED = 3
_MAY_BE_OUTSIDE = "may lie outside"  # the summary counts the verdicts that say so
_STRANGE_ABOVE = 1.1  # times the greatest distance of any held-out text


def _word_errors(trials: Trials) -> str:
    return f"off by {trials.error:.1f} years, and guessing the mean by {trials.error_of_guessing:.1f}"


class Dating:
    """What `sl.date` found.

    Attributes
    ----------
    estimates : for each questioned text its `year`, the `earliest` and `latest` of a 90% interval, and a `verdict`
    held_out : for each dated work its `year`, and the `estimate` of a fit that has not seen it
    error, error_of_guessing : the root mean square error of those estimates, and of the mean year
    follows_date : whether the error is under three quarters of guessing's. If not, no text gets a year.
    """

    TABLES = ("estimates", "held_out")
    history = History()

    def __init__(
        self, works: DatedWorks, questioned: Texts | None, contemporaries: DatedRoots | None, when: Any
    ) -> None:
        self.works = works
        self._contemporaries = contemporaries
        self._texts_by_date = list_dated(works.data.meta, when)["year"].sort_values(kind="stable")
        self._years = works.table["year"].to_numpy()
        self._span = f"the known span of {self._years.min():g} to {self._years.max():g}"
        self._fit = YearRegression().fit(works.roots, self._years)
        self._validation = CrossValidation(works)
        trials = self._validation.run(WHOLE)
        self.error = trials.error
        self.error_of_guessing = trials.error_of_guessing
        self.follows_date = trials.follows_date
        self.held_out = trials.table.set_index("work")[["year", "estimate"]]

        columns = ["year", "earliest", "latest", "length", "error in tests", "verdict"]
        rows = {} if questioned is None else self._estimate(questioned)
        self.estimates = pd.DataFrame(list(rows.values()), list(rows), columns).rename_axis("text")

    def __repr__(self) -> str:
        return f"<Dating: {len(self.estimates):,} questioned, {len(self.held_out):,} dated; error {self.error:.1f} years>"

    def _estimate(self, texts: Texts) -> dict[str, dict[str, Any]]:
        reader = self.works.reader
        questioned = reader.read(texts)
        roots = self.works.measure(questioned.source, span_whole(questioned.source))
        overlaps = reader.find_overlaps(texts, questioned)
        readings = zip(
            self._fit.predict(roots), self._fit.measure_distance(roots), questioned.lengths.tolist()
        )
        rows = {}
        for name, (output, distance, length) in zip(texts.meta.index, readings):
            trials = self._validation.run(choose_tested_length(self.works, length))
            row: dict[str, Any] = {"length": length, "error in tests": round(trials.error, 1)}
            obstacle = self._find_obstacle(trials, overlaps[name], distance)
            if obstacle:
                row["verdict"] = f"No year. {obstacle}"
            else:
                years = np.round(np.polyval(trials.line, output) + np.array([0, -1, 1]) * trials.margin, 1)
                row |= dict(zip(["year", "earliest", "latest"], years))
                row["verdict"] = self._word_year(years, trials, distance)
            rows[name] = row
        return rows

    def _find_obstacle(self, trials: Trials, overlap: Any, distance: float) -> str:
        if pd.notna(overlap):
            return f"This text repeats the dated text {overlap}. Leave that out of the known texts."
        if not self.follows_date:
            return "The style of the dated works does not follow the date closely enough."
        if not trials.follows_date:
            return f"The text is too short: at its length the method is {_word_errors(trials)}."
        if distance > _STRANGE_ABOVE * trials.table["distance"].max():
            return f"It is unlike all the dated works. It {_MAY_BE_OUTSIDE} {self._span}, or be of another author or genre."
        return ""

    def _word_year(self, years: np.ndarray, trials: Trials, distance: float) -> str:
        year, earliest, latest = years
        authors = self.works.data.meta["author"].dropna().unique()
        source = f"by {authors[0]}" if len(authors) == 1 else "of the dated works' kind"
        dated = (
            f"About {year:.0f}, and between {earliest:.0f} and {latest:.0f} with a probability of {LEVEL:.0%}, "
            f"if it is {source} and from {self._span}."
        )
        # A regression draws what lies outside its span back to the edge, so there the interval is open.
        sides = {"earlier": earliest < self._years.min(), "later": latest > self._years.max()}
        open_sides = " or ".join(side for side, is_open in sides.items() if is_open)
        if open_sides:
            return f"{dated} It {_MAY_BE_OUTSIDE} that span, and be any amount {open_sides}."
        if distance > trials.table["distance"].quantile(LEVEL):
            return (
                f"{dated} Few dated works are so unusual, so it {_MAY_BE_OUTSIDE} that span, or be another's."
            )
        return dated

    @property
    def summary(self) -> str:
        """The answer and its error in a few sentences."""
        errors = _word_errors(self._validation.run(WHOLE))
        tested = f"With whole {self.works.fold_unit} held out, the method is {errors}."
        if not self.follows_date:
            return f"Style does not follow the date closely enough in these works, so no text gets a year. {tested}"
        verdicts = self.estimates["verdict"]
        if verdicts.empty:
            return f"Style follows the date in these works. {tested}"
        lines = [f"{name}: {verdict}" for name, verdict in verdicts.items()]
        if len(lines) > _MOST_NAMED:
            n_dated = self.estimates["year"].count()
            n_doubtful = verdicts.str.contains(_MAY_BE_OUTSIDE).sum()
            lines = [
                f"Of {len(lines):,} texts, {n_dated:,} get a year, and {n_doubtful:,} may lie outside the known span."
            ]
        return "\n".join([*lines, f"{tested} It presumes a text of their kind, from {self._span}."])

    @cached_property
    @recorded_attribute
    def trends(self) -> pd.DataFrame:
        """The words and pairs that rise and fall most, with their uses in 10,000 words at first and at last."""
        table = list_trends(self.works, self._fit, self._contemporaries)
        leading = {
            trend: join_with_and(f"“{word}”" for word in rows.index[:3])
            for trend, rows in table.groupby("trend")
        }
        summary = f"Over these years, {leading.get('rises', 'no words')} rise, and {leading.get('falls', 'no words')} fall."
        if not self.follows_date:
            summary += " Among thousands of words some always do, and here they do not date a work."
        if "whose change" in table:
            n_own, n_shared = (np.count_nonzero(table["whose change"] == whose) for whose in (OWN, SHARED))
            summary += (
                f" Of these {len(table)} changes, the background shows {n_own} to be their own and {n_shared} "
                f"to be shared with contemporaries. It cannot tell for {len(table) - n_own - n_shared}."
            )
        table.attrs["summary"] = summary
        return table

    @recorded
    def curve(self, word: str) -> pd.DataFrame:
        """Show how often each dated work uses a word or a pair of words.

        Parameters
        ----------
        word : str
            One of the features, such as those of `trends`.

        Returns
        -------
        DataFrame
            Each work's `year` and its `uses` in 10,000 words, and the same for a background. `sl.plot.trend` draws it.

        Examples
        --------
        >>> works = sl.load_counts("dated-fr")
        >>> sl.date(works.subset(works.meta.author == "zola")).curve("et").uses.idxmax()
        '1903_3_Verite.epub'
        """
        features = self.works.features
        counted = word if word in features else spell_as_counted(word)
        if counted not in features:
            raise ValueError(
                f"“{word}” has no curve. Only common words that half of the dated works use have one."
            )
        column = features.get_loc(counted)
        sets = {
            "dated works": DatedRoots(self.works.table, self.works.roots),
            "contemporaries": self._contemporaries,
        }
        tables = [
            texts.table[["work", "year"]].assign(uses=PER * texts.roots[:, column] ** 2, texts=name)
            for name, texts in sets.items()
            if texts is not None
        ]
        describe(caption=f"the uses of “{word}”", word=word)
        return pd.concat(tables).set_index("work")

    @recorded
    def concordance(self, word: str, *, per_text: int = 1) -> pd.DataFrame:
        """List a few uses of a word or a pair in each dated text, in order of date.

        Parameters
        ----------
        word : str
            A word or a phrase.
        per_text : int
            The most lines from one text.

        Returns
        -------
        DataFrame
            As from `sl.concordance`, with each text's `year`.

        Examples
        --------
        >>> texts = sl.example_corpus()
        >>> sl.date(texts, when=range(1850, 1862), meta=texts.meta.assign(author="one")).concordance("the").year[0]
        1850
        """
        corpus = require_corpus(self.works.data, "A concordance").subset(self._texts_by_date.index)
        # A pair is counted across punctuation, so it must be sought as it was counted.
        unit = "letter" if regex.match(UNSPACED_SIGN, word) else "word"
        like = count(corpus.subset(corpus.meta.index[:1]), unit, lowercase=True)
        word = word.replace(" ", "") if unit == "letter" else spell_as_counted(word)
        lines = concordance(corpus, word, like=like, limit=per_text, per_text=True)
        lines.insert(0, "year", lines["text"].map(self._texts_by_date).convert_dtypes())
        describe(f"We listed the uses of “{word}”.", quotes=True)
        return lines.sort_values("year", kind="stable", ignore_index=True)


@recorded
def date(
    known: Texts,
    questioned: Texts | None = None,
    *,
    when: Any = "year",
    background: Texts | None = None,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> Dating:
    """Say when each questioned text was written, with a 90% interval.

    The method is first tried on the known works, with whole years held out, or whole authors where there are
    several. Where style does not follow the date, no text gets a year. docs/chronology.md has the method.

    Parameters
    ----------
    known : Corpus or Counts
        Eight dated works or more, by one author or by four or more. Texts without a year are left out.
    questioned : Corpus or Counts, optional
        The texts to date. Without them you get the trials and the trends.
    when : str or numbers
        The metadata column that holds the years, or a year for each known text.
    background : Corpus or Counts, optional
        Dated texts by three contemporaries or more. They tell the writer's own change from the language's, and
        have no part in the estimates.
    seed : int
        Sets the order in which a table's words are dealt into passages.
    meta : DataFrame, optional
        Metadata to use in place of the known texts' own.

    Returns
    -------
    Dating
        `estimates` has a row for each text, and `summary` says it in words. `trends`, `curve` and `concordance`
        show the words behind it. `sl.plot.dates` draws it.

    References
    ----------
    Klaussner and Vogel (2015), for a writer's own change against the language's.

    Examples
    --------
    >>> works = sl.load_counts("dated-fr")
    >>> zola = works.subset((works.meta.author == "zola") & (works.meta.year != 1877))
    >>> estimate = sl.date(zola, works.subset("1877_7_L_assommoir.epub")).estimates.iloc[0]
    >>> estimate.earliest < 1877 < estimate.latest
    True
    """
    known, questioned, background = make_comparable(override_meta(known, meta), questioned, background)
    if not isinstance(when, str):
        when = get_labels(known.meta, when)
    works = DatedWorks(known, when, seed)
    contemporaries = None if background is None else read_contemporaries(works, background, when)
    result = Dating(works, questioned, contemporaries, when)

    years = works.table["year"]
    dated = f"{pluralize(len(years), 'dated work')} of {years.min():g} to {years.max():g}"
    left_out = (
        f" We left out {pluralize(works.n_left_out, 'known text')}, as copies or undated."
        if works.n_left_out
        else ""
    )
    describe(
        f"We fitted a ridge regression of the year on {dated}, with the root frequencies of {len(works.features):,} "
        f"features that stand in half of them, each weighted by its correlation with the year.{left_out} With whole "
        f"{works.fold_unit} held out, its root mean square error was {result.error:.1f} years, against "
        f"{result.error_of_guessing:.1f} for the mean year. Intervals came from the errors on held-out texts of about "
        "the questioned text's length.",
        caption=f"learned from {dated}; tested with whole {works.fold_unit} held out",
        seed=seed,
    )
    return result
