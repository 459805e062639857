"""From what the model makes of each text to its verdict, and to the accuracy of trials like its case."""

import numpy as np
import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Texts
from ...core.independence import get_works
from ...core.names import explain_numbered
from ..explanation import verdicts as words
from ..explanation.remarks import remark_on_crossings, remark_on_quotation
from ..inputs import SOMEONE_ELSE, has_lengths, read_kinds
from ..model import Model, Weighing
from ..trials import WORK
from .course import RunningText
from .segments import can_find_stretches, find_stretches

_LEADS_A_PIECE = 0.6  # the probability at which a piece suggests its author
_SHARE_OF_A_HAND = 0.15  # of the words
_CROSSED_SHARE = 1 / 3  # of the candidates; among many, a few are always of another kind than the text
_TESTED_ON = {
    WORK: "other known works",
    "form": "works in another form",
    "genre": "works in another genre",
    "year": "works of another period",
}


def measure_accuracy(model: Model, length: int, held_out: str = WORK) -> dict[str, float]:
    """Return the accuracy in one kind of trial, at the next shorter length that has any, or else the shortest."""
    tested = list(model.calibration.curves[held_out])
    length = max((other for other in tested if other <= length), default=tested[0])
    trials = model.trials.select(held_out, length)
    return {"length": length} | trials.measure_accuracy(model.known.n_candidates, among_all=held_out != WORK)


def _describe_trials(model: Model, weighing: Weighing) -> list[tuple[float, float, str]]:
    """Return for each text the accuracy of trials like its case, their length, and what they were.

    Where a candidate is known only in another kind, those are the trials that cross likewise.
    """
    accuracies: dict[tuple[str, int], dict[str, float]] = {}
    rows = []
    for crossed, length in zip(weighing.kinds.crossed, model.get_tested_length(weighing.questioned.lengths)):
        columns = [column for column in crossed if column]
        held_out = max(columns, key=columns.count) if len(columns) / len(crossed) >= _CROSSED_SHARE else WORK
        if held_out not in model.calibration.curves:
            rows.append((np.nan, np.nan, f"nothing: no author has {_TESTED_ON[held_out]}"))
            continue
        if (held_out, length) not in accuracies:
            accuracies[held_out, length] = measure_accuracy(model, length, held_out)
        tested_on = (
            _TESTED_ON[held_out] if has_lengths(model.known.data) else f"{_TESTED_ON[held_out]}, whole"
        )
        rows.append(
            (accuracies[held_out, length]["accuracy"], accuracies[held_out, length]["length"], tested_on)
        )
    return rows


def _find_several_hands(model: Model, texts: Texts, weighing: Weighing, prior: float) -> dict[int, pd.Series]:
    """For each text that candidates seem to share, return the probability of each one's surest stretch.

    A text is segmented only if its pieces disagree.
    """
    if not isinstance(texts, Corpus):
        return {}
    piece_length = np.full(len(weighing.piece_leads), model.reader.piece_length)
    by_piece = model.calibration.compute_probabilities(
        model.calibration.predict(weighing.piece_leads, piece_length), 0
    )
    is_suggested = (
        weighing.pool @ (by_piece >= _LEADS_A_PIECE).astype(float)
        >= _SHARE_OF_A_HAND * weighing.pool.sum(axis=1)[:, None]
    )
    hands_of = {}
    for number in np.flatnonzero((is_suggested.sum(axis=1) > 1) & ~weighing.questioned.is_mostly_quoted):
        if not can_find_stretches(model):
            break
        stretches = find_stretches(model, RunningText(texts.subset([texts.meta.index[number]])), prior)
        shares = (stretches["end"] - stretches["start"]).groupby(
            stretches["author"], sort=False
        ).sum() / stretches["end"].max()
        hands = list(shares.index[shares >= _SHARE_OF_A_HAND].drop(SOMEONE_ELSE, errors="ignore"))
        if len(hands) > 1 and shares.get(SOMEONE_ELSE, 0) < 0.5:
            hands_of[int(number)] = stretches.groupby("author")["probability"].max()[hands]
    return hands_of


def _find_nearest(model: Model, weighing: Weighing, probabilities: np.ndarray | None) -> np.ndarray:
    """Return the number of each text's nearest candidate, or -1 in a tie."""
    leads = weighing.leads
    nearest = leads.argmax(axis=1)
    is_tied = (leads == leads.max(axis=1, keepdims=True)).sum(axis=1) > 1
    if probabilities is not None:
        is_named = probabilities[:, :-1].max(axis=1) >= words.CONFIDENT
        nearest[is_named] = probabilities[is_named, :-1].argmax(axis=1)
        is_judged = ~weighing.is_too_short & ~weighing.is_strange & ~weighing.is_limited.any(axis=1)
        is_tied |= words.is_tie(probabilities) & is_judged & ~weighing.questioned.is_mostly_quoted
    return np.where(is_tied, -1, nearest)


def _word_verdict(
    model: Model, weighing: Weighing, number: int, probabilities: pd.Series, nearest: int
) -> str:
    if weighing.is_too_short[number]:
        return words.word_too_short(model.tested_lengths[0])
    if (
        weighing.is_strange[number]
        and (weighing.kinds.crossed[number] == "").all()
        and probabilities[SOMEONE_ELSE] < words.CONFIDENT
    ):
        return words.STRANGE
    name = model.known.candidates[nearest] if nearest >= 0 else None
    is_crossed = weighing.kinds.crossed[number] != ""
    has_rival = weighing.highest[number] > 0
    is_untested = is_crossed & ~has_rival
    verdict = words.word_probabilities(
        probabilities,
        name,
        may_name=bool(nearest >= 0 and has_rival[nearest] and is_untested.mean() < _CROSSED_SHARE),
        may_exclude=not is_crossed.any(),
    )
    if verdict.startswith(words.NO_VERDICT) and nearest >= 0 and not is_crossed[nearest]:
        column = weighing.kinds.alone[number, nearest]
        if column or not has_rival[nearest] or weighing.is_limited[number, nearest]:
            verdict += f" {words.word_lack_of_rival(name, column, model.isolation[nearest])}"
    return verdict


def make_verdicts(
    model: Model, texts: Texts, weighing: Weighing, probabilities: pd.DataFrame | None, prior: float
) -> pd.DataFrame:
    known = model.known
    nearest = _find_nearest(model, weighing, None if probabilities is None else probabilities.to_numpy())
    names = pd.Series(known.candidates[nearest], texts.meta.index).where(nearest >= 0)
    table = pd.DataFrame({"length": weighing.questioned.full_lengths, "nearest": names})
    hands_of = {}
    tested_columns = ()
    if probabilities is not None:
        table["probability"] = probabilities.to_numpy()[
            np.arange(len(table)), np.where(nearest >= 0, nearest, weighing.leads.argmax(axis=1))
        ]
        table[SOMEONE_ELSE] = probabilities[SOMEONE_ELSE]
        trials = pd.DataFrame(
            _describe_trials(model, weighing), table.index, ["right in tests", "tested at", "tested on"]
        )
        table = table.join(trials)
        hands_of = _find_several_hands(model, texts, weighing, prior)
        tested_columns = model.calibration.curves

    overlaps = model.reader.find_overlaps(texts, weighing.questioned)
    is_known_work = get_works(texts.meta).isin(known.candidate_works).to_numpy()
    kinds = read_kinds(texts.meta)

    def is_shared(number: int) -> bool:
        return hands_of[number].min() >= words.CONFIDENT and not any(weighing.kinds.crossed[number])

    ranking_only = words.RANKING_ONLY + (explain_numbered(known.data.meta) if probabilities is None else "")
    verdicts = []
    for number, overlap in enumerate(overlaps):
        if pd.notna(overlap):
            verdicts.append(words.word_overlap(overlap))
            continue
        if probabilities is None:
            sentences = [ranking_only]
        elif number in hands_of and (
            is_shared(number) or table["probability"].iloc[number] < words.CONFIDENT
        ):
            sentences = [words.word_several_hands(list(hands_of[number].index), is_sure=is_shared(number))]
        else:
            sentences = [_word_verdict(model, weighing, number, probabilities.iloc[number], nearest[number])]
        sentences += remark_on_crossings(
            known, kinds.iloc[number], weighing.kinds.crossed[number], tested_columns
        )
        sentences += remark_on_quotation(known, weighing.questioned, number)
        if is_known_work[number]:
            sentences.append("This work is also among the known texts.")
        verdicts.append(" ".join(sentences))
    table["verdict"] = verdicts
    return table if has_lengths(texts) else table.drop(columns=["length", "tested at"], errors="ignore")
