"""The answer for a set of questioned texts, with its validation and its evidence."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice, check_share, check_whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts
from ..core.history import History
from ..core.independence import get_works
from ..core.recording import describe, recorded, recorded_attribute
from ..core.wording import pluralize
from . import passages
from .calibration import Trials
from .course import Course, course_of
from .evidence import vary_features, weigh_features, weigh_phrases
from .fitting import Fitted
from .inputs import SOMEONE_ELSE, in_known_text, same_form
from .limits import limits_of
from .model import per_text
from .segments import BLOCK, WINDOW, segments_of
from .verdicts import is_tie, sentence

_MOST_COLOURED = 2000
_NEEDS_TEXT = "The model was fitted on running text. Pass a corpus, or call sl.attribute again."
_NOVEL = "Cannot tell: it is unlike all the known texts. Is it another author, genre or language?"


def check_prior(prior: float) -> float:
    if check_share("prior", prior) == 1:
        raise ValueError("With prior=1 the answer is 'someone else' whatever the text. Take a value below 1.")
    return float(prior)


class Attribution:
    """`verdicts` says it in words, and `probabilities` in numbers (None if the known texts cannot support them).

    `ranking` orders the candidates, from 1. `accuracy` is cross-validated, by passage length.
    """

    TABLES = ("scores", "ranking", "probabilities")
    history = History()

    def __init__(self, fitted: Fitted, questioned: Corpus | Counts, prior: float) -> None:
        self.fitted, self.questioned, self.prior = fitted, questioned, check_prior(prior)
        model, given = self.model, self.given = fitted.model, fitted.given
        self.lengths = passages.lengths(questioned, given.as_typed)
        features = given.data.kind if isinstance(given.data, Counts) else "; ".join(model.method.views)
        self.settings = {
            "method": model.method.name,
            "features": features,
            "prior": prior,
            "seed": model.seed,
        }
        self.settings |= {"as_typed": True} if given.as_typed else {}
        self.settings |= {"background authors": given.background_authors} if given.background_authors else {}
        self._windows = model.cutter.cut(questioned, model.windows)
        scores = model.scores(self._windows)
        self.scores = self._labelled(scores, model.candidates)
        self.ranking = self.scores.rank(axis=1, ascending=False, method="min").astype(int)
        self.probabilities: pd.DataFrame | None = None
        self.inside = given.known_texts.holding(questioned)
        if fitted.calibration is not None:
            lengths, seen = self.lengths.to_numpy(), self.inside.notna().to_numpy()
            short = lengths < 0.8 * model.ladder[0]
            novel = ~short & (per_text(fitted.novelty.of(self._windows), self._windows)[:, 0] > 1)
            too_short = f"Cannot tell: it is shorter than the {model.ladder[0]} words that were tested."
            self._obstacles = pd.Series(
                np.select([short, novel], [too_short, _NOVEL], ""), self.lengths.index
            )
            wider = (
                scores
                if fitted.wider is model
                else fitted.wider.scores(fitted.wider.cutter.cut(questioned, model.windows))
            )
            values = fitted.calibration.probabilities(
                scores, wider, lengths, prior, too_short=short | seen, novel=novel & ~seen
            )
            self.probabilities = self._labelled(values, [*model.candidates, SOMEONE_ELSE])

    def __repr__(self) -> str:
        kind = f"prior {self.prior:g}" if self.calibrated else "ranking only, not calibrated"
        return f"<Attribution: {len(self.scores):,} texts, {self.scores.shape[1]} candidates, {kind}>"

    @property
    def calibrated(self) -> bool:
        return self.probabilities is not None

    @property
    def has_lengths(self) -> bool:
        """A table from stylo does not say how long its texts are."""
        return passages.has_lengths(self.questioned)

    def describe_validation(self) -> str:
        """Give the prior, and the accuracy at the texts' usual length, for the methods paragraph."""
        if self.fitted.trials is None:
            return "The known texts were too few for cross-validation, so we report a ranking without probabilities."
        tested = self.fitted.trials.accuracy(int(self.model.tested_length(self.lengths.median())))
        held_out = "known works"
        if self.has_lengths:
            held_out = f"passages of the known works, of length {tested['length']:,},"
        return (
            f"The prior probability of an author outside the candidates was {self.prior:g}. Held-out {held_out} "
            f"went to the right author in {tested['accuracy']:.0%} of cases (95% interval "
            f"{tested['low']:.0%} to {tested['high']:.0%}; {tested['works']} works; authors weighted equally)."
        )

    def _labelled(self, values: np.ndarray, columns: Any) -> pd.DataFrame:
        return pd.DataFrame(values, self.questioned.meta.index, list(columns))

    def _trials(self) -> Trials:
        if self.fitted.trials is None:
            raise ValueError("Cross-validation needs at least two candidates with two works each.")
        return self.fitted.trials

    @cached_property
    @recorded_attribute
    def accuracy(self) -> pd.DataFrame:
        """How often a held-out passage went to its author, with every author weighing the same."""
        trials = self._trials()
        return pd.DataFrame([trials.accuracy(length) for length in self.model.ladder])

    @recorded
    def confusion(self, length: int | None = None) -> pd.DataFrame:
        """Show which authors were mistaken for which, in cross-validation.

        Parameters
        ----------
        length : int, optional
            The length of the passages; the next shorter one that was tested is taken. By default, the usual
            length of the questioned texts.

        Returns
        -------
        DataFrame
            Held-out passages, by true author (rows) and chosen author.

        Examples
        --------
        >>> papers = sl.load_counts("federalist")
        >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
        >>> result = sl.attribute(known, papers.subset("federalist_51"))
        >>> result.confusion().shape
        (3, 3)
        """
        trials, names = self._trials(), self.model.candidates
        tested = self.model.tested_length(self.lengths.median() if length is None else length)
        rows, scores, _ = trials.at(tested, absent=False)
        table = np.zeros((len(names), len(names)), dtype=int)
        np.add.at(table, (rows["author"], scores.argmax(axis=1)), 1)
        describe(caption=f"held-out passages of length {tested:,}", length=tested)
        return pd.DataFrame(table, names.rename("written by"), names.rename("held-out passages given to"))

    def _nearest(self) -> pd.Series:
        """Nobody, in a tie."""
        tied = (self.ranking == 1).sum(axis=1) > 1
        if self.probabilities is not None:
            tied |= is_tie(self.probabilities.to_numpy()) & (self._obstacles == "")
        return self.scores.idxmax(axis=1).mask(tied)

    @cached_property
    @recorded_attribute
    def verdicts(self) -> pd.DataFrame:
        table = pd.DataFrame({"length": self.lengths, "nearest": self._nearest()})
        if self.probabilities is None:
            table["verdict"] = (
                "Cannot tell: ranking only. Calibration needs at least two candidates with two works each."
            )
            return self._without_known(table)
        tested = pd.Series(self.model.tested_length(self.lengths), self.lengths.index)
        table["probability"] = self.probabilities.iloc[:, :-1].max(axis=1)
        table[SOMEONE_ELSE] = self.probabilities[SOMEONE_ELSE]
        table["right in tests"] = tested.map(self.accuracy.set_index("length")["accuracy"])
        table["tested at"] = tested
        table["tested on"] = "other known works" if self.has_lengths else "other known works, whole"
        sentences = [sentence(row, self._obstacles[name]) for name, row in self.probabilities.iterrows()]
        seen = get_works(self.questioned.meta).isin(self.given.works)
        table["verdict"] = np.char.add(
            sentences, np.where(seen, " This work is also among the known texts.", "")
        )
        return self._without_known(table)

    def _without_known(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table if self.has_lengths else table.drop(columns=["length", "tested at"], errors="ignore")
        return table.assign(
            verdict=self.inside.map(in_known_text, na_action="ignore").fillna(table["verdict"])
        )

    @recorded
    def answer(
        self, questioned: Corpus | Counts | None = None, *, prior: float | None = None
    ) -> "Attribution":
        """Answer for other texts, or under another prior, without fitting again.

        Parameters
        ----------
        questioned : Corpus or Counts, optional
            Other texts to ask about.
        prior : float, optional
            Another probability, beforehand, that the author is none of the candidates.

        Returns
        -------
        Attribution
            A new result; this one is unchanged.

        Examples
        --------
        >>> papers = sl.load_counts("federalist")
        >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
        >>> result = sl.attribute(known, papers.subset("federalist_51"))
        >>> result.answer(prior=0).probabilities["someone else"].item()
        0.0
        """
        if isinstance(questioned, Counts) and isinstance(self.given.data, Corpus):
            raise TypeError(_NEEDS_TEXT)
        asked = self.questioned if questioned is None else same_form(self.given.data, questioned)[1]
        if passages.has_lengths(asked) != self.has_lengths:
            raise TypeError(
                "The model was fitted on counts, and these are percentages. Call sl.attribute again."
            )
        result = Attribution(self.fitted, asked, self.prior if prior is None else prior)
        sentence = f"With that fit we then answered anew for {pluralize(len(asked), 'text')}."
        caption = "" if prior is None else f"then with the prior {prior:g}"
        describe(f"{sentence} {result.describe_validation()}", caption=caption, prior=result.prior)
        return result

    @recorded
    def rolling(
        self, text: Corpus | Counts | str, *, size: int = 1000, step: int | None = None
    ) -> pd.DataFrame:
        """Attribute overlapping windows along one text, to see whether its author changes.

        Parameters
        ----------
        text : str, Corpus or Counts
            The name of a questioned text; a corpus of one work; or the counts of its consecutive samples, in order.
        size : int
            The words in a window.
        step : int, optional
            The words from one window to the next. By default, a quarter of `size`.

        Returns
        -------
        DataFrame
            Probabilities (scores, if not calibrated) by the position of each window's middle. Draw it with
            `sl.plot.rolling`.

        References
        ----------
        Eder (2016), Rolling stylometry.

        Examples
        --------
        >>> papers = sl.load_counts("federalist")
        >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
        >>> result = sl.attribute(known, papers.subset("federalist_51"))
        >>> result.rolling(sl.load_counts("federalist-joint-pieces")).index[:2].tolist()
        [500, 750]
        """
        size = check_whole_number("size", size, least=4)
        step = check_whole_number("step", size // 4 if step is None else step)
        course = self._course(text)
        if course.length < size:
            raise ValueError(f"The text is shorter than a window of {size:,}. Lower the size.")
        if step > size and isinstance(course.data, Corpus):
            raise ValueError(f"A step of {step:,} would pass over words. Take one no larger than the size.")
        starts, ends = course.windows(size, step)
        answer = self.answer(course.stretches(starts, ends))
        table = answer.scores if answer.probabilities is None else answer.probabilities
        windows = f"windows of {size:,} words"
        describe(f"We attributed {windows}, every {step:,} words.", caption=windows, window=size)
        return _marked(
            table.set_axis(pd.Index((starts + ends) // 2, name="position")), course, self.model.candidates
        )

    def _course(self, text: Corpus | Counts | str) -> Course:
        if isinstance(text, str):
            text = self.questioned.subset(check_choice("questioned text", text, self.scores.index))
        if isinstance(text, Counts) and isinstance(self.given.data, Corpus):
            raise TypeError(_NEEDS_TEXT)
        return course_of(text)

    @recorded
    def segments(self, text: Corpus | Counts | str) -> pd.DataFrame:
        """Find where the author of a text changes, without being told where to look.

        A handover is taken to be likelier at the start of a scene or a chapter only as far as the text bears
        that out. A stretch under about 400 words is seldom found.

        Parameters
        ----------
        text : str, Corpus or Counts
            The name of a questioned text; a corpus of one work; or the counts of its consecutive samples, in
            order.

        Returns
        -------
        DataFrame
            Stretches that cover the text: `start` and `end` in words, `author` and `probability`. The
            handover at `start` lies between `earliest` and `latest` (a 90% interval), in `division`, at
            `words`. Draw it with `sl.plot.segments`.

        References
        ----------
        docs/attribution.md describes the hidden Markov model.

        Examples
        --------
        >>> plays = sl.load_counts("plays-en")
        >>> known = plays.subset(plays.meta.author.isin(["John Fletcher", "Philip Massinger"]))
        >>> pieces = sl.load_counts("plays-en-false-one-pieces")
        >>> sl.attribute(known, sl.join(pieces, "work")).segments(pieces).author[:2].tolist()
        ['Philip Massinger', 'John Fletcher']
        """
        course = self._course(text)
        if isinstance(text, str) and isinstance(self.questioned, Counts):
            raise ValueError(
                "Counts of a whole text have lost its order. Pass the counts of its consecutive samples."
            )
        if len(inside := self.given.known_texts.holding(same_form(self.given.data, course.data)[1]).dropna()):
            raise ValueError(in_known_text(inside.iloc[0]))
        table = segments_of(self.fitted, course, self.prior, self.answer)
        model = "A hidden Markov model, fitted to held-out known passages"
        if course.marks:
            model += ", and free to prefer the text's own divisions"
        found = "1 stretch" if len(table) == 1 else f"{len(table):,} stretches"
        describe(
            f"We scored the text in blocks of about {BLOCK} words, each by the {WINDOW} words around it. "
            f"{model}, found {found}. Boundaries have 90% intervals.",
            quotes="words" in table or None,
        )
        return _marked(table, course, self.model.candidates)

    @recorded
    def evidence(self, text: str, candidate: Any = None) -> pd.DataFrame:
        """Show the features that speak for and against a candidate.

        Parameters
        ----------
        text : str
            The name of a questioned text.
        candidate : str, optional
            By default, the nearest.

        Returns
        -------
        DataFrame
            For each feature its `uses`, its `usual` number, and its `weight`: what the candidate's lead would
            lose if the text used it at the usual rate. Draw it with `sl.plot.evidence`.

        Examples
        --------
        >>> papers = sl.load_counts("federalist")
        >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
        >>> result = sl.attribute(known, papers.subset("federalist_51"))
        >>> result.evidence("federalist_51").columns.tolist()
        ['weight', 'uses', 'usual']
        """
        number = self._chosen(text, candidate, "features", "setting each in turn to its usual rate")
        return weigh_features(self.model, self._windows, text, number)

    def _chosen(self, text: str, candidate: Any, what: str, how: str) -> int:
        check_choice("questioned text", text, self.scores.index)
        names = [str(name) for name in self.model.candidates]
        chosen = check_choice(
            "candidate", str(self.scores.loc[text].idxmax() if candidate is None else candidate), names
        )
        sentence = f"We weighed the {what} of {text} for and against {chosen}, by {how}."
        describe(sentence, caption=f"{text}, for and against {chosen}", text=text, candidate=chosen)
        return names.index(chosen)

    @recorded
    def coloured(self, text: str, candidate: Any = None, *, start: int = 0, words: int = 600) -> pd.DataFrame:
        """Weigh each phrase of a questioned text for and against a candidate.

        Parameters
        ----------
        text : str
            The name of a questioned text.
        candidate : str, optional
            By default, the nearest.
        start : int
            The number of words to pass over.
        words : int
            How many words to weigh, up to 2,000.

        Returns
        -------
        DataFrame
            Each `phrase` of three words, and its `weight`: what the candidate's lead would lose without it.
            `sl.plot.coloured` prints the text in its colours.

        Examples
        --------
        >>> texts = sl.example_corpus()
        >>> result = sl.attribute(texts.subset(texts.meta.index[1:]), texts.subset("cbronte_jane"))
        >>> result.coloured("cbronte_jane", words=30).shape
        (10, 2)
        """
        number, total = (
            self._chosen(text, candidate, "phrases", "leaving out each in turn"),
            self.lengths[text],
        )
        if not 0 <= start < total:
            raise ValueError(f"{text} has {total:,} words, so start must be from 0 to {total - 1:,}.")
        if check_whole_number("words", words) > _MOST_COLOURED:
            raise ValueError(f"At most {_MOST_COLOURED:,} words are coloured at once. Go on with start=.")
        one = require_corpus(self.questioned, "Colouring a text").subset([text])
        return weigh_phrases(self.model, one, number, start, min(start + words, total))

    @cached_property
    @recorded_attribute
    def stability(self) -> pd.DataFrame:
        """The nearest candidate for each text (columns) under other features and other numbers of them."""
        describe("We repeated the attribution with other kinds and numbers of features.")
        return vary_features(self.model, self.questioned)

    @cached_property
    @recorded_attribute
    def limits(self) -> pd.DataFrame:
        """What this answer cannot tell, one sentence in each row."""
        return pd.DataFrame({"limit": list(limits_of(self.given, self.calibrated))})


def _marked(table: pd.DataFrame, course: Course, candidates: pd.Index) -> pd.DataFrame:
    """The plots name the text's divisions, and colour its authors, from these."""
    table.attrs |= {"marks": [list(mark) for mark in course.marks], "words": course.length}
    table.attrs["candidates"] = [str(name) for name in candidates]
    return table
