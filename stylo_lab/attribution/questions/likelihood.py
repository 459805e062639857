"""The forensic question: how much likelier is this text from the suspect than from someone else?"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.checks import check_choice
from ...core.counts import Texts, override_meta
from ...core.history import History
from ...core.progress import announce_step
from ...core.recording import describe, recorded, recorded_attribute
from ..explanation.evidence import list_shared_passages
from ..explanation.limits import list_ratio_limits
from ..explanation.remarks import gather_remarks, remark_on_left_out
from ..explanation.summaries import summarize_ratios
from ..explanation.verdicts import word_overlap, word_ratio, word_several_hands
from ..inputs import compute_checksums, label_known_texts, make_comparable
from ..methods import make_scorer
from ..model import Model
from ..ratios import USUAL_PRIOR, load_coefficients
from ..validation import choose_length, compute_cllr, try_background
from .attributing import describe_model
from .attribution import Attribution
from .weighing import weigh_suspects_alone

_LEAST_BACKGROUND = 4  # authors
_MISLEADING = 1  # the Cllr above which a ratio is withheld, since it does worse than saying nothing
_WITHHELD = (
    "No ratio is given, since the method misleads about the background's own authors. "
    "Add longer texts, or a background whose texts are more alike in kind."
)


def _share_texts(attribution: Attribution) -> bool:
    """Say whether a suspect's text is questioned too, or is another's. The suspects may then be one person."""
    known = attribution.known
    suspects = known.data.subset(known.is_by_candidate)
    has_repeats = not compute_checksums(suspects).is_unique
    return known.n_candidates > 1 and (has_repeats or bool(attribution.weighing.overlaps))


class LikelihoodRatios:
    """`log10_lr` has a row for each questioned text and a column for each suspect. `verdicts` says it in words.

    `cllr` has the same shape, and says how well the method did on the background's own authors.
    """

    TABLES = ("log10_lr", "cllr")
    history = History()

    def __init__(self, attribution: Attribution) -> None:
        self.model = attribution.model
        self.known = attribution.known
        self.questioned = attribution.questioned
        self.lengths = attribution.lengths
        self._weighing = attribution.weighing
        self._tested_at = pd.Series(choose_length(self.lengths), self.lengths.index)
        self._trials = try_background(self.model, self._tested_at.unique())
        cllr_at = {
            length: compute_cllr(trials["log10_lr"], trials["same"], trials["weight"])
            for length, trials in self._trials.groupby("tested at")
        }
        self.cllr = pd.DataFrame(dict.fromkeys(self.known.candidates, self._tested_at.map(cllr_at)))
        self._lowest = -load_coefficients()["ceiling"]
        scores = attribution.scores
        if _share_texts(attribution):
            alone = weigh_suspects_alone(self.model, self._weighing)
            scores = pd.DataFrame(alone, scores.index, scores.columns)
        self.log10_lr = scores.clip(lower=self._lowest).mask(self.cllr > _MISLEADING, 0)

    def __repr__(self) -> str:
        return (
            f"<LikelihoodRatios: {len(self.log10_lr):,} questioned by {self.log10_lr.shape[1]:,} suspected>"
        )

    def _word_verdict(self, text: int, suspect: int, caution: str) -> str:
        log_ratio = self.log10_lr.iat[text, suspect]
        if text in self._weighing.overlaps and log_ratio == 0:
            return word_overlap(self._weighing.overlaps[text])
        if caution == _WITHHELD:
            return caution
        hands = word_several_hands(self._weighing.hands[text]) if text in self._weighing.hands else ""
        return f"{hands} {word_ratio(log_ratio, self.known.candidates[suspect])} {caution}".strip()

    @cached_property
    @recorded_attribute
    def verdicts(self) -> pd.DataFrame:
        """For each text and suspect: the ratio, a sentence, its bounds, and the Cllr of trials of its length."""
        remarks = gather_remarks(self.model, self.questioned, self._weighing.reading, self._weighing.scores)
        cautions = np.where(self.cllr.iloc[:, 0] > _MISLEADING, _WITHHELD, np.char.strip(remarks))
        cells = np.ndindex(self.log10_lr.shape)
        columns = {
            "log10 LR": self.log10_lr.to_numpy().ravel(),
            "verdict": [self._word_verdict(text, suspect, str(cautions[text])) for text, suspect in cells],
            "lowest": self._lowest,
            "highest": np.tile(self.model.highest, len(remarks)),
            "caution": cautions.repeat(self.known.n_candidates),
            "Cllr": self.cllr.to_numpy().ravel(),
        }
        return pd.DataFrame(
            columns, pd.MultiIndex.from_product(self.log10_lr.axes, names=["text", "suspect"])
        )

    @property
    def summary(self) -> str:
        """The verdicts in a sentence or two."""
        return f"{summarize_ratios(self.verdicts)}\n{remark_on_left_out(self.known)}".rstrip()

    @recorded
    def trials(self, text: str | None = None, suspect: Any = None) -> pd.DataFrame:
        """Show the ratios that the background's own authors get, for passages as long as one questioned text.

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
        cell = (texts.get_loc(text), self.known.find_candidate(suspect, "suspect"))
        cllr = self.cllr.iat[cell]
        describe(
            caption=f"trials like the case of {text}, with passages of {self._tested_at[text]:,} words; Cllr {cllr:.2f}",
            text=text,
            suspect=str(suspect),
            log10_lr=round(self.log10_lr.iat[cell], 2),
            Cllr=round(cllr, 2),
        )
        trials = self._trials[self._trials["tested at"] == self._tested_at[text]]
        return trials.drop(columns="tested at").reset_index(drop=True)

    @cached_property
    @recorded_attribute
    def shared_passages(self) -> pd.DataFrame:
        """The runs of eight words or more that a questioned text shares with a known one. They were left out."""
        describe(quotes=True)
        return list_shared_passages(self.model.reader, self.questioned, self._weighing.reading.questioned)

    @cached_property
    @recorded_attribute
    def limits(self) -> pd.DataFrame:
        """What these ratios cannot tell, one sentence in each row."""
        return pd.DataFrame({"limit": list(list_ratio_limits(self.model))})


@recorded
def likelihood_ratio(
    suspects: Texts,
    questioned: Texts,
    background: Texts,
    *,
    as_typed: bool = False,
    by: Any = "author",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> LikelihoodRatios:
    """Say how much likelier each text is from each suspect than from someone like the background's authors.

    These are the ratios behind the probabilities of `sl.attribute`. They are tried on the background's own authors,
    and withheld if they mislead there. A suspect whose texts are of another kind than the background's gets no
    support.

    Parameters
    ----------
    suspects : Corpus or Counts
        The known texts of one suspect or more. One text is enough.
    questioned : Corpus or Counts
        The texts to ask about. Nothing is learned from them.
    background : Corpus or Counts
        Texts of the same kind by other people: four at the least, and better eight or more with two works each.
    as_typed : bool
        Let quotation marks, spacing and line breaks count. Use it only if no editor has touched the texts.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    seed : int
        It has no effect, since nothing here is drawn at random.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    LikelihoodRatios
        Its `log10_lr` is above 0 for the suspect and below for someone else, and `verdicts` says it in words.
        `sl.write_report` writes all of it down.

    References
    ----------
    docs/attribution.md describes the trials, the bound and the verbal scale.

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
    known = label_known_texts(suspects, by, background, least=1)
    if known.n_background_authors < _LEAST_BACKGROUND:
        raise ValueError(
            f"A likelihood ratio needs a background by {_LEAST_BACKGROUND} authors or more, and this one has "
            f"{known.n_background_authors}. Add texts by other people."
        )
    announce_step(1, 2, "learning from the known texts and the background")
    attribution = Attribution(Model(known, make_scorer("ridge"), as_typed=as_typed), questioned, USUAL_PRIOR)
    announce_step(2, 2, "trying the method on the background")
    result = LikelihoodRatios(attribution)

    sentences, facts = describe_model(attribution)
    describe(
        f"{sentences} On held-out works and authors of the background, "
        f"the log-likelihood-ratio cost (Cllr) was {result.cllr.max(axis=None):.2f} at worst. "
        "The ratios were put in words on the scale of ENFSI (Willis et al. 2015).",
        caption=f"a background by {known.n_background_authors} authors",
        **facts,
    )
    return result
