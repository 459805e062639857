"""The forensic question: how much likelier is this text from the suspect than from someone else?"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice
from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts, override_meta
from ..core.history import History
from ..core.recording import describe, recorded, recorded_attribute
from ..core.wording import join_with_and, pluralize
from .comparisons import METHODS, MOST_KNOWN, MOST_QUESTIONED, Comparisons, rounded, sides_of
from .inputs import Authors, in_known_text, in_one_form, labelled
from .limits import limits_of_texts
from .passages import lengths
from .ratio_calibration import in_words

_FAIR_BACKGROUND = 20


class LikelihoodRatios:
    """`log10_lr` has a row for each questioned text and a column for each suspect. `verdicts` says it in words.

    `cllr` has the same shape, and says how well the method did in trials like each case.
    """

    TABLES = ("log10_lr", "cllr")
    history = History()

    def __init__(self, given: Authors, questioned: Corpus | Counts, method: str, seed: int) -> None:
        self.given, self.questioned, self.lengths = given, questioned, lengths(questioned, given.as_typed)
        compare, texts = Comparisons(given, method, seed), given.candidate_texts
        self._compare, self.known_words = (
            compare,
            texts.groupby("author")["length"].sum().set_axis(given.candidates),
        )
        known = compare.prepared(given.data, sides_of(texts["length"], texts["author"], MOST_KNOWN))
        asked = compare.prepared(
            questioned, sides_of(self.lengths, np.arange(len(questioned)), MOST_QUESTIONED)
        )
        scores = compare.scores(asked, known)
        self._known_sizes = self.known_words.map(lambda words: rounded(words, MOST_KNOWN))
        self._asked_sizes = self.lengths.map(lambda words: rounded(words, MOST_QUESTIONED))
        ratios, quality = np.zeros((2, *scores.shape[:2]))
        for known_size in self._known_sizes.unique():
            for asked_size in self._asked_sizes.unique():
                alike = np.outer(self._asked_sizes == asked_size, self._known_sizes == known_size)
                calibration = compare.calibration(known_size, asked_size)
                ratios[alike], quality[alike] = calibration.log10_lr(scores[alike]), calibration.cllr
        self._inside = given.known_texts.holding(questioned)
        self._overlaps = self._inside.map(texts["author"]).to_numpy()[:, None] == np.arange(
            len(given.candidates)
        )
        self.log10_lr, self.cllr = (
            pd.DataFrame(values, questioned.meta.index, list(given.candidates))
            for values in (np.where(self._overlaps, 0, ratios), quality)
        )

    def __repr__(self) -> str:
        return (
            f"<LikelihoodRatios: {len(self.log10_lr):,} questioned by {self.log10_lr.shape[1]:,} suspected>"
        )

    def _sizes(self, text: str, suspect: Any) -> tuple[int, int]:
        return self._known_sizes[suspect], self._asked_sizes[text]

    @cached_property
    @recorded_attribute
    def verdicts(self) -> pd.DataFrame:
        """For each text and suspect: the ratio, the bounds that the trials support, their Cllr, and a sentence."""
        rows = []
        for ((text, suspect), ratio), overlaps in zip(self.log10_lr.stack().items(), self._overlaps.ravel()):
            known, asked = self._sizes(text, suspect)
            calibration, usual = self._compare.calibration(known, asked), self._compare.usual_words
            sentence = in_known_text(self._inside[text]) if overlaps else in_words(ratio, str(suspect))
            words = f"{usual('known', known):,} known, {usual('questioned', asked):,} questioned"
            rows.append((text, suspect, ratio, sentence, *calibration.bounds, calibration.cllr, words))
        columns = [
            "text",
            "suspect",
            "log10 LR",
            "verdict",
            "lowest",
            "highest",
            "Cllr",
            "words in the trials",
        ]
        return pd.DataFrame(rows, columns=columns).set_index(["text", "suspect"])

    @recorded
    def trials(self, text: str | None = None, suspect: Any = None) -> pd.DataFrame:
        """Show the ratios that trials like one case got, each from a curve that was fitted without it.

        Parameters
        ----------
        text : str, optional
            The name of a questioned text; by default the first.
        suspect : str, optional
            By default, the one with the highest ratio.

        Returns
        -------
        DataFrame
            For each trial, whether its two sides have the `same` author, its `log10_lr` and its `weight`.
            Draw it with `sl.plot.tippett`.

        Examples
        --------
        >>> speeches = sl.load_counts("speeches")
        >>> asked, his = speeches.meta.index == "1863_abraham-lincoln", speeches.meta.author == "Abraham Lincoln"
        >>> result = sl.likelihood_ratio(speeches.subset(his & ~asked), speeches.subset(asked), speeches.subset(~his))
        >>> result.trials().columns.tolist()
        ['same', 'log10_lr', 'weight']
        """
        text = (
            self.log10_lr.index[0]
            if text is None
            else check_choice("questioned text", text, self.log10_lr.index)
        )
        names = {str(name): name for name in self.given.candidates}
        suspect = names[
            check_choice(
                "suspect", str(self.log10_lr.loc[text].idxmax() if suspect is None else suspect), names
            )
        ]
        calibration = self._compare.calibration(*self._sizes(text, suspect))
        describe(
            caption=f"trials like {text} and {suspect}; Cllr {calibration.cllr:.2f}",
            text=text,
            suspect=str(suspect),
            log10_lr=round(self.log10_lr.loc[text, suspect], 2),
            Cllr=round(calibration.cllr, 2),
        )
        return calibration.trials.copy()

    @cached_property
    @recorded_attribute
    def limits(self) -> pd.DataFrame:
        """What these ratios cannot tell, one sentence in each row."""
        return pd.DataFrame({"limit": list(self._limits())})

    def _limits(self) -> Iterator[str]:
        yield (
            "A ratio is the strength of this evidence, and not the probability that the suspect wrote the text. "
            "That also depends on everything else in the case."
        )
        yield (
            "“Someone else” means someone like the authors of the background. If those are less like the text in "
            "genre, period or subject than the suspect is, the ratio is too high."
        )
        if (authors := self.given.background_authors) < _FAIR_BACKGROUND:
            yield f"The background has only {authors} authors, so the trials and their Cllr are uncertain. Add more."
        if self._compare.pairings.in_halves:
            yield (
                "Few authors of the background have two works, so the trials compared halves of one work, and their "
                "likeness was discounted by an assumed share. Add a second work by each."
            )
        if self.lengths.max() > MOST_QUESTIONED or self.known_words.max() > MOST_KNOWN:
            yield f"At most {MOST_KNOWN:,} words of a suspect and {MOST_QUESTIONED:,} of a questioned text were read."
        yield from limits_of_texts(self.given)


@recorded
def likelihood_ratio(
    suspects: Corpus | Counts,
    questioned: Corpus | Counts,
    background: Corpus | Counts,
    *,
    as_typed: bool = False,
    method: str = "fused",
    by: Any = "author",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> LikelihoodRatios:
    """Say how much likelier each text is from each suspect than from someone like the background's authors.

    Each suspect is judged against the background alone. The ratios are calibrated on trials among the
    background's authors, with as much known and questioned text as the case has.

    Parameters
    ----------
    suspects : Corpus or Counts
        The known texts of one suspect or more. One text is enough.
    questioned : Corpus or Counts
        The texts to ask about. Nothing is learned from them.
    background : Corpus or Counts
        Texts of the same kind by other people: four at the least, and better twenty with two works each.
    as_typed : bool
        Let quotation marks, spacing and line breaks count. Use it only if no editor has touched the texts.
    method : str
        "cosine", "lambdag", or "fused" for both. Tables of counts have no word order, and get "cosine".
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    LikelihoodRatios
        Its `log10_lr` is above 0 for the suspect and below for someone else, and `verdicts` says it in words.
        `sl.write_report` writes all of it down.

    References
    ----------
    docs/attribution.md describes the trials, the bounds and the verbal scale.

    Examples
    --------
    >>> speeches = sl.load_counts("speeches")
    >>> asked, his = speeches.meta.index == "1863_abraham-lincoln", speeches.meta.author == "Abraham Lincoln"
    >>> result = sl.likelihood_ratio(speeches.subset(his & ~asked), speeches.subset(asked), speeches.subset(~his))
    >>> bool(result.log10_lr.iloc[0, 0] > 0)
    True
    """
    if background is None:
        raise ValueError("A likelihood ratio needs a background: texts of the same kind by other people.")
    suspects, questioned, background = in_one_form(override_meta(suspects, meta), questioned, background)
    if check_choice("method", method, METHODS) == "lambdag":
        require_corpus(suspects, "LambdaG")
    if isinstance(suspects, Counts):
        method = "cosine"
        suspects.require_raw("A likelihood ratio")
    given = labelled(suspects, by, background, as_typed=as_typed, least=1)
    result = LikelihoodRatios(given, questioned, method, seed)
    quality = " to ".join(
        dict.fromkeys(f"{end:.2f}" for end in (result.cllr.min(axis=None), result.cllr.max(axis=None)))
    )
    typed = "Quotation marks, spacing and line breaks counted as typed. " if as_typed else ""
    facts: dict[str, Any] = {"method": method, "background authors": given.background_authors, "seed": seed}
    describe(
        f"We compared {pluralize(len(questioned), 'questioned text')} with the known texts of "
        f"{join_with_and(map(str, given.candidates))}, against a background by {given.background_authors} other "
        f"authors. The score was {METHODS[method]}. {typed}Logistic regression made it a likelihood ratio, on trials "
        f"of like size among authors of the background who had no part in the scoring; their Cllr was {quality}. "
        "Ratios were bounded by what those trials support, and put in words on the scale of ENFSI (Willis et al. 2015).",
        caption=f"a background by {given.background_authors} authors",
        **facts,
        as_typed=as_typed or None,
    )
    return result
