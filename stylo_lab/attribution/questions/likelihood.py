"""The forensic question: how much likelier is this text from the suspect than from someone else?"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.checks import check_choice
from ...core.corpus import require_corpus
from ...core.counts import Counts, Texts, override_meta
from ...core.history import History
from ...core.progress import announce_step
from ...core.recording import describe, recorded, recorded_attribute
from ...core.wording import join_with_and, pluralize
from ..calibration import limit_by_isolation
from ..explanation.evidence import list_shared_passages
from ..explanation.limits import list_ratio_limits
from ..explanation.remarks import remark_on_crossings, remark_on_quotation
from ..explanation.summaries import summarize_ratios
from ..explanation.verdicts import word_lack_of_rival, word_overlap, word_ratio
from ..inputs import label_known_texts, make_comparable, read_kinds
from ..kinds import compare_kinds
from ..pair_model import METHODS, PairModel
from ..pairing import PairCalibration

_STRONGEST_RIVAL = 2  # log10; no background here can bear out more


def _count_suspects_as_rivals(log_ratios: np.ndarray, n_background: int) -> np.ndarray:
    """Let "someone else" be another suspect too. A suspect who fits the text better takes away support."""
    ratios = 10 ** log_ratios.clip(max=_STRONGEST_RIVAL)
    excess = ratios.max(axis=1, keepdims=True) - ratios
    lowered = log_ratios - np.log10(1 + excess / (n_background + 1))
    return np.maximum(lowered, np.minimum(log_ratios, 0))


class LikelihoodRatios:
    """`log10_lr` has a row for each questioned text and a column for each suspect. `verdicts` says it in words.

    `cllr` has the same shape, and says how well the method did in trials like each case.
    """

    TABLES = ("log10_lr", "cllr")
    history = History()

    def __init__(self, model: PairModel, questioned: Texts) -> None:
        self.model = model
        self.known = known = model.known
        self.questioned = questioned
        self._read = model.reader.read(questioned)
        self.lengths = pd.Series(self._read.full_lengths, questioned.meta.index)
        self._case = model.score_case(self._read)
        shape = self._case.scores.shape[:2]
        log_ratios, self._lowest, self._highest, cllr = np.zeros((4, *shape))
        for cell in np.ndindex(shape):
            calibration = self._get_calibration(*cell)
            log_ratios[cell] = calibration.curve.predict(self._case.scores[cell])
            self._lowest[cell] = calibration.lowest
            self._highest[cell] = calibration.highest
            cllr[cell] = calibration.cllr

        self._overlaps = model.reader.find_overlaps(questioned, self._read)
        overlapping_authors = self._overlaps.map(known.table["author"]).to_numpy(dtype=float)
        self._is_overlap = overlapping_authors[:, None] == np.arange(known.n_candidates)
        log_ratios[self._is_overlap] = 0
        log_ratios = _count_suspects_as_rivals(log_ratios, known.n_background_authors)

        # Only rivals of the same kind can bear a ratio out, and a suspect of another kind is never ruled out.
        self._kinds = compare_kinds(
            read_kinds(questioned.meta), known.table, known.n_candidates, known.n_candidates
        )
        limit = np.where(self._kinds.alone != "", 0, limit_by_isolation(model.isolation))
        self._lacks_rival = limit < np.minimum(self._highest, log_ratios)
        self._lacks_rival |= limit == 0
        self._highest = np.minimum(self._highest, limit)
        self._lowest = np.where((self._kinds.crossed != "") | (limit == 0), 0, self._lowest)
        bounded = log_ratios.clip(self._lowest, self._highest)
        self.log10_lr = pd.DataFrame(bounded, questioned.meta.index, list(known.candidates))
        self.cllr = pd.DataFrame(np.where(limit > 0, cllr, 1), questioned.meta.index, list(known.candidates))

    def __repr__(self) -> str:
        return (
            f"<LikelihoodRatios: {len(self.log10_lr):,} questioned by {self.log10_lr.shape[1]:,} suspected>"
        )

    def _get_calibration(self, text: int, suspect: int) -> PairCalibration:
        return self.model.calibrate(
            int(self._case.known_sizes[suspect]), int(self._case.questioned_sizes[text])
        )

    def _word_verdict(self, text: int, suspect: int, kinds: pd.DataFrame) -> str:
        if self._is_overlap[text, suspect]:
            return word_overlap(self._overlaps.iloc[text])
        name = self.known.candidates[suspect]
        log_ratio = self.log10_lr.iat[text, suspect]
        sentences = [word_ratio(log_ratio, str(name))]
        if self._lacks_rival[text, suspect]:
            sentences.append(
                word_lack_of_rival(name, self._kinds.alone[text, suspect], self.model.isolation[suspect])
            )
        elif log_ratio == self._highest[text, suspect]:
            sentences.append("That is the most that this background can support.")
        crossed = np.where(np.arange(self.known.n_candidates) == suspect, self._kinds.crossed[text], "")
        sentences += remark_on_crossings(self.known, kinds.iloc[text], crossed)
        sentences += remark_on_quotation(self.known, self._read, text)
        return " ".join(sentences)

    @cached_property
    @recorded_attribute
    def verdicts(self) -> pd.DataFrame:
        """For each text and suspect: the ratio, a sentence, the bounds that the trials support, and their Cllr."""
        kinds = read_kinds(self.questioned.meta)
        cells = list(np.ndindex(self.log10_lr.shape))
        sizes = [
            (self._case.known_sizes[suspect], self._case.questioned_sizes[text]) for text, suspect in cells
        ]
        columns = {
            "log10 LR": self.log10_lr.to_numpy().ravel(),
            "verdict": [self._word_verdict(text, suspect, kinds) for text, suspect in cells],
            "lowest": self._lowest.ravel(),
            "highest": self._highest.ravel(),
            "Cllr": self.cllr.to_numpy().ravel(),
            "words in the trials": [f"{known:,} known, {asked:,} questioned" for known, asked in sizes],
        }
        index = pd.MultiIndex.from_product(
            [self.log10_lr.index, self.log10_lr.columns], names=["text", "suspect"]
        )
        return pd.DataFrame(columns, index)

    @property
    def summary(self) -> str:
        """The verdicts in a sentence or two."""
        return summarize_ratios(self.verdicts)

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
        >>> speeches = speeches.subset(speeches.meta.year.between(1817, 1912))
        >>> asked, his = speeches.meta.index == "1863_abraham-lincoln", speeches.meta.author == "Abraham Lincoln"
        >>> result = sl.likelihood_ratio(speeches.subset(his & ~asked), speeches.subset(asked), speeches.subset(~his))
        >>> result.trials().columns.tolist()
        ['same', 'log10_lr', 'weight']
        """
        texts = self.log10_lr.index
        text = texts[0] if text is None else check_choice("questioned text", text, texts)
        suspect = self.log10_lr.loc[text].idxmax() if suspect is None else suspect
        name = str(suspect)
        cell = (texts.get_loc(text), self.known.find_candidate(suspect, "suspect"))
        calibration = self._get_calibration(*cell)
        describe(
            caption=f"trials of the size of {text} and {name}; Cllr {calibration.cllr:.2f}",
            text=text,
            suspect=name,
            log10_lr=round(self.log10_lr.iat[cell], 2),
            Cllr=round(calibration.cllr, 2),
        )
        return calibration.trials.copy()

    @cached_property
    @recorded_attribute
    def shared_passages(self) -> pd.DataFrame:
        """The runs of eight words or more that a questioned text shares with a known one. They were left out."""
        describe(quotes=True)
        return list_shared_passages(self.model.reader, self.questioned, self._read)

    @cached_property
    @recorded_attribute
    def limits(self) -> pd.DataFrame:
        """What these ratios cannot tell, one sentence in each row."""
        return pd.DataFrame(
            {"limit": list(list_ratio_limits(self.model, self._highest.max(), self._read.lengths))}
        )


@recorded
def likelihood_ratio(
    suspects: Texts,
    questioned: Texts,
    background: Texts,
    *,
    as_typed: bool = False,
    method: str = "fused",
    by: Any = "author",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> LikelihoodRatios:
    """Say how much likelier each text is from each suspect than from someone like the background's authors.

    The ratios are calibrated on trials between similar authors of the background, with as much known and
    questioned text as is read of the case at a time. Other suspects count as rivals too. A suspect whose texts
    are of another kind than the background's gets no ratio.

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
    >>> speeches = speeches.subset(speeches.meta.year.between(1817, 1912))
    >>> asked, his = speeches.meta.index == "1863_abraham-lincoln", speeches.meta.author == "Abraham Lincoln"
    >>> result = sl.likelihood_ratio(speeches.subset(his & ~asked), speeches.subset(asked), speeches.subset(~his))
    >>> bool(result.log10_lr.iloc[0, 0] > 0)
    True
    """
    if background is None:
        raise ValueError("A likelihood ratio needs a background: texts of the same kind by other people.")
    suspects, questioned, background = make_comparable(override_meta(suspects, meta), questioned, background)
    if check_choice("method", method, METHODS) == "lambdag":
        require_corpus(suspects, "LambdaG")
    if isinstance(suspects, Counts):
        suspects.require_raw("A likelihood ratio")
        method = "cosine"
    known = label_known_texts(suspects, by, background, least=1)
    announce_step(1, 2, "counting the known texts and the background")
    model = PairModel(known, method, as_typed, seed)
    announce_step(2, 2, "trying cases like this one")
    result = LikelihoodRatios(model, questioned)

    costs = dict.fromkeys(f"{cllr:.2f}" for cllr in (result.cllr.min(axis=None), result.cllr.max(axis=None)))
    typed = "Quotation marks, spacing and line breaks counted as typed. " if as_typed else ""
    facts: dict[str, Any] = {"method": method, "background authors": known.n_background_authors, "seed": seed}
    describe(
        f"We compared {pluralize(len(questioned), 'questioned text')} with the known texts of "
        f"{join_with_and(map(str, known.candidates))}, against a background by {known.n_background_authors} other "
        f"authors. The score was {METHODS[method]}. {typed}Logistic regression made it a likelihood ratio, on trials "
        "of the same size between similar authors of the background, who had no part in the scoring; their Cllr was "
        f"{' to '.join(costs)}. Ratios were bounded by what those trials support (Vergeer et al. 2016) and by how far "
        "the suspect stood from the background, and put in words on the scale of ENFSI (Willis et al. 2015).",
        caption=f"a background by {known.n_background_authors} authors",
        **facts,
        as_typed=as_typed or None,
    )
    return result
