"""Which of these people wrote it? The result of `sl.attribute`, with its validation and its evidence."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.checks import Refusal, check_choice, check_share, check_whole_number
from ...core.corpus import Corpus, require_corpus
from ...core.counts import Counts, Texts
from ...core.history import History
from ...core.recording import describe, recorded, recorded_attribute
from ...core.wording import pluralize
from ..explanation import verdicts as words
from ..explanation.evidence import list_shared_passages, vary_features, weigh_features, weigh_phrases
from ..explanation.limits import list_limits
from ..explanation.remarks import gather_remarks, remark_on_left_out
from ..explanation.summaries import summarize_attribution
from ..explanation.verdicts import Finding
from ..inputs import SOMEONE_ELSE, find_copies, has_lengths, make_comparable
from ..model import Model
from ..ratios import compute_probabilities
from ..validation import choose_length, measure_accuracy, try_candidates
from .course import Course, make_course, make_windows
from .segments import BLOCK, find_stretches
from .weighing import Weighing, weigh_texts

_MOST_COLOURED = 2000  # words


def check_prior(prior: float) -> float:
    if check_share("prior", prior) == 1:
        raise ValueError("With prior=1 the answer is 'someone else' whatever the text. Take a value below 1.")
    return float(prior)


class Attribution:
    """`verdicts` says it in words, and `probabilities` in numbers (None for a method that only ranks).

    The default method's `scores` are log10 likelihood ratios against a stranger. `ranking` is their order, from 1.
    """

    TABLES = ("scores", "ranking", "probabilities")
    history = History()

    def __init__(
        self, model: Model, questioned: Texts, prior: float, weighing: Weighing | None = None
    ) -> None:
        self.model = model
        self.known = model.known
        self.questioned = questioned
        self.prior = check_prior(prior)
        self.weighing = weighing or weigh_texts(model, questioned)
        names = questioned.meta.index
        self.lengths = pd.Series(self.weighing.reading.questioned.full_lengths, names)
        self.scores = pd.DataFrame(self.weighing.scores, names, self.known.candidates)
        self.ranking = self.scores.rank(axis=1, ascending=False, method="min").astype(int)
        self.probabilities: pd.DataFrame | None = None
        if model.ratios is not None:
            values = compute_probabilities(self.weighing.scores, prior)
            self.probabilities = pd.DataFrame(values, names, [*self.known.candidates, SOMEONE_ELSE])

    def __repr__(self) -> str:
        kind = f"prior {self.prior:g}" if self.calibrated else "ranking only"
        return f"<Attribution: {len(self.scores):,} texts, {self.scores.shape[1]} candidates, {kind}>"

    @property
    def calibrated(self) -> bool:
        return self.probabilities is not None

    @property
    def settings(self) -> dict[str, Any]:
        return self.history.settings

    def _convert(self, texts: Texts) -> Texts:
        """Give other texts the spelling and the form of the known ones."""
        if isinstance(texts, Counts) and isinstance(self.known.data, Corpus):
            raise TypeError(
                "The model was fitted on running text. Pass a corpus, or call sl.attribute again."
            )
        known, converted = make_comparable(self.known.data, texts)
        if known is not self.known.data:
            raise TypeError("These texts have another spelling than the known ones. Call sl.attribute again.")
        return converted

    @cached_property
    @recorded_attribute
    def verdicts(self) -> pd.DataFrame:
        """For each text its nearest candidate, how surely, what was found as a code, and a sentence with its `caution`."""
        is_tied = (self.ranking == 1).sum(axis=1) > 1
        table = pd.DataFrame({"length": self.lengths, "nearest": self.scores.idxmax(axis=1).mask(is_tied)})
        if self.probabilities is None:
            findings = np.full(len(table), Finding.RANKING.value, object)
            sentences = [words.word_ranking(nearest) for nearest in table["nearest"]]
        else:
            among = compute_probabilities(self.weighing.scores, 0)[:, :-1]
            table["among candidates"] = among.max(axis=1)
            table["probability"] = self.probabilities.iloc[:, :-1].max(axis=1)
            table[SOMEONE_ELSE] = self.probabilities[SOMEONE_ELSE]
            findings = words.judge(self.weighing.scores, self.prior)
            shares = (pd.Series(row, self.scores.columns) for row in among)
            sentences = [words.word_finding(*row) for row in zip(findings, shares, table[SOMEONE_ELSE])]
        for number, words_by_hand in self.weighing.hands.items():
            findings[number] = Finding.SEVERAL.value
            sentences[number] = words.word_several_hands(words_by_hand)
        remarks = gather_remarks(self.model, self.questioned, self.weighing.reading, self.weighing.scores)
        sentences = [sentence + remark for sentence, remark in zip(sentences, remarks)]
        for number, known_text in self.weighing.overlaps.items():
            findings[number] = Finding.OVERLAP.value
            sentences[number] = words.word_overlap(known_text)
        table = table.assign(
            finding=findings, verdict=sentences, caution=[remark.strip() for remark in remarks]
        )
        table.attrs["shares"] = ["among candidates", "probability", SOMEONE_ELSE]
        return table if has_lengths(self.questioned) else table.drop(columns="length")

    @property
    def summary(self) -> str:
        """The verdicts in a sentence or two."""
        return f"{summarize_attribution(self.verdicts)}\n{remark_on_left_out(self.known)}".rstrip()

    @cached_property
    def _trials(self) -> pd.DataFrame:
        return try_candidates(self.model)

    @cached_property
    @recorded_attribute
    def accuracy(self) -> pd.DataFrame:
        """How often a held-out passage went to its author, by its length, with every author weighing the same."""
        describe(
            "We held out whole known works, and attributed passages from them with a new fit.", prior=None
        )
        by_length = self._trials.groupby("tested at")
        return pd.DataFrame([{"length": length} | measure_accuracy(trials) for length, trials in by_length])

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
        tested = choose_length(length or self.lengths.median(), self._trials["tested at"]).item()
        trials = self._trials[self._trials["tested at"] == tested]
        names = self.known.candidates
        table = np.zeros((names.size, names.size), dtype=int)
        np.add.at(table, (trials["author"], trials["given to"]), 1)
        describe(caption=f"held-out passages of length {tested:,}", length=tested, prior=None)
        return pd.DataFrame(table, names.rename("written by"), names.rename("held-out passages given to"))

    @recorded
    def answer(self, questioned: Texts | None = None, *, prior: float | None = None) -> "Attribution":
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
        new_prior = self.prior if prior is None else prior
        if questioned is None:
            result = Attribution(self.model, self.questioned, new_prior, self.weighing)
        else:
            result = Attribution(self.model, self._convert(questioned), new_prior)
        sentence = ""
        if questioned is not None:
            sentence = f"With that fit we then answered for {pluralize(len(questioned), 'other text')}."
        describe(sentence, prior=result.prior)
        return result

    def _make_course(self, text: Texts | str) -> Course:
        if isinstance(text, str):
            text = self.questioned.subset(check_choice("questioned text", text, self.scores.index))
        if isinstance(text, Corpus) and isinstance(self.known.data, Counts):
            return make_course(text)  # each stretch is counted when it has been cut
        return make_course(self._convert(text) if isinstance(text, Corpus | Counts) else text)

    def _attach_course(self, table: pd.DataFrame, course: Course) -> pd.DataFrame:
        """The plots name the text's divisions, and colour its authors, from these."""
        table.attrs = {
            "marks": [[*mark] for mark in course.marks],
            "words": course.length,
            "shares": ["probability"],
            "candidates": [str(name) for name in self.known.candidates],
        }
        return table

    @recorded
    def rolling(self, text: Texts | str, *, size: int = 1000, step: int | None = None) -> pd.DataFrame:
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
        course = self._make_course(text)
        if course.length < size:
            raise ValueError(f"The text is shorter than a window of {size:,}. Lower the size.")
        if step > size and isinstance(course.data, Corpus):
            raise ValueError(f"A step of {step:,} would pass over words. Take one no larger than the size.")
        starts, ends = make_windows(course, size, step)
        texts = self._convert(course.cut(starts, ends))
        weighing = weigh_texts(self.model, texts, each_by_one_hand=True)
        windows = Attribution(self.model, texts, self.prior, weighing)
        table = windows.scores if windows.probabilities is None else windows.probabilities
        caption = f"windows of {size:,} words"
        describe(f"We attributed {caption}, every {step:,} words.", caption=caption, window=size)
        return self._attach_course(table.set_axis(pd.Index((starts + ends) // 2, name="position")), course)

    @recorded
    def segments(self, text: Texts | str) -> pd.DataFrame:
        """Find where the author of a text changes, without being told where to look.

        A handover is taken to be likelier at the start of a scene or a chapter only as far as the text bears
        that out. A hand with only a few hundred words is seldom found, and none in a text of under 1,500.

        Parameters
        ----------
        text : str, Corpus or Counts
            The name of a questioned text; a corpus of one work; or the counts of its consecutive samples, in
            order.

        Returns
        -------
        DataFrame
            Stretches that cover the text: `start` and `end` in words, the likeliest `author`, that author's
            `probability`, and the `finding` that the stretch would get as a text of its own. The handover
            at `start` lies between `earliest` and `latest` (a 90% interval), in `division`, at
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
        course = self._make_course(text)
        if isinstance(text, str) and isinstance(self.questioned, Counts):
            raise ValueError(
                "Counts of a whole text have lost its order. Pass the counts of its consecutive samples."
            )
        overlaps = find_copies(self.known.data, self._convert(course.data)).dropna()
        if not overlaps.empty:
            raise ValueError(words.word_overlap(overlaps.iloc[0]))
        table = find_stretches(self.model, course, self.prior)
        freedom = ", free to prefer the text's own divisions," if course.marks else ""
        describe(
            f"We scored the text in blocks of about {BLOCK} words. "
            f"A hidden Markov model{freedom} found the handovers, and each stretch was then weighed as a text. "
            "Boundaries have 90% intervals. A hand with only a few hundred words is seldom found.",
            quotes="words" in table or None,
        )
        return self._attach_course(table, course)

    def _choose_candidate(self, text: str, candidate: Any, what: str, how: str, **facts: Any) -> int:
        """Return the number of a text's candidate, by default the nearest, and describe the weighing."""
        check_choice("questioned text", text, self.scores.index)
        number = self.known.find_candidate(self.scores.loc[text].idxmax() if candidate is None else candidate)
        name = str(self.known.candidates[number])
        sentence = f"We weighed the {what} of {text} for and against {name}, by {how}."
        caption = f"{text}, for and against {name}"
        describe(sentence, caption=caption, text=text, candidate=name, prior=None, **facts)
        return number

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
        number = self._choose_candidate(text, candidate, "features", "setting each in turn to its usual rate")
        return weigh_features(self.model, self.questioned.subset([text]), number)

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
        number = self._choose_candidate(text, candidate, "phrases", "leaving out each in turn", quotes=True)
        total = self.lengths[text]
        if not 0 <= start < total:
            raise ValueError(f"{text} has {total:,} words, so start must be from 0 to {total - 1:,}.")
        if check_whole_number("words", words) > _MOST_COLOURED:
            raise Refusal(f"At most {_MOST_COLOURED:,} words are coloured at once.", "Go on with start=.")
        corpus = require_corpus(self.questioned, "Colouring a text").subset([text])
        return weigh_phrases(self.model, corpus, number, start, min(start + words, total))

    @cached_property
    @recorded_attribute
    def shared_passages(self) -> pd.DataFrame:
        """The runs of eight words or more that a questioned text shares with a known one. They were left out."""
        describe(quotes=True, prior=None)
        return list_shared_passages(self.model.reader, self.questioned, self.weighing.reading.questioned)

    @cached_property
    @recorded_attribute
    def stability(self) -> pd.DataFrame:
        """The nearest candidate for each text (columns) under other features and other numbers of them."""
        describe("We repeated the attribution with other kinds and numbers of features.", prior=None)
        return vary_features(self.model, self.questioned)

    @cached_property
    @recorded_attribute
    def limits(self) -> pd.DataFrame:
        """What this answer cannot tell, one sentence in each row."""
        describe(prior=None)
        return pd.DataFrame({"limit": list(list_limits(self.model))})
