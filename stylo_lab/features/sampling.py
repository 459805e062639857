"""Cut texts into samples. Every piece remembers its work."""

import numpy as np
import pandas as pd

from ..core.checks import Refusal, check_choice, check_whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.independence import get_works
from ..core.recording import describe, recorded
from ..core.text import Text
from ..core.tokens import TokenIds, Tokens
from ..core.wording import join_with_and, pluralize, quote_names
from .drawing import make_generator
from .splitting import RUNNING_UNITS, get_separator, locate_units

_SAMPLES_IN_WORDS = {
    "consecutive": "consecutive samples",
    "overlapping": "consecutive samples",
    "spaced": "evenly spaced samples",
    "random": "random bags",
}


def space_evenly(total: int, size: int, n_passages: int) -> np.ndarray:
    """Return where evenly spaced passages start, from end to end of a text. A single one is in the middle."""
    if n_passages == 1:
        return np.array([(total - size) // 2])
    return np.unique(np.linspace(0, total - size, n_passages).astype(int))


def _choose_starts(total: int, size: int, method: str, overlap: int, n_samples: int | None) -> np.ndarray:
    if method == "random":
        return np.zeros(n_samples or 1, int)
    if method == "spaced":
        return space_evenly(total, size, n_samples or 1)
    return np.arange(0, total - size + 1, size - overlap)[:n_samples]


def _draw_bag(tokens: Tokens, size: int, unit: str, random: np.random.Generator) -> Text:
    drawn = random.choice(len(tokens), size, replace=False)
    return Text(get_separator(unit).join(TokenIds(tokens.ids[drawn], tokens.vocabulary).spell()))


def _check_overlap(overlap: int | None, size: int, method: str) -> int:
    if overlap is None:
        return size // 2 if method == "overlapping" else 0
    overlap = check_whole_number("overlap", overlap, least=0)
    if overlap >= size or (overlap and method in ("spaced", "random")):
        raise ValueError(f"overlap={overlap} must be below size={size}, and is for overlapping samples only.")
    return overlap


@recorded
def sample(
    corpus: Corpus,
    size: int,
    *,
    method: str = "consecutive",
    overlap: int | None = None,
    n_samples: int | None = None,
    unit: str = "word",
    drop_short: bool = False,
    seed: int = 0,
) -> Corpus:
    """Cut each text into samples of one size.

    Parameters
    ----------
    corpus : Corpus
        The texts.
    size : int
        The length of a sample, in `unit`s.
    method : {"consecutive", "overlapping", "spaced", "random"}
        One after another, with the remainder dropped; overlapping windows; passages spread evenly over the
        text; or bags of words drawn from all of it.
    overlap : int, optional
        How much two neighbouring windows share. By default, half.
    n_samples : int, optional
        The most samples from one text. "spaced" and "random" take one by default, and the others all.
    unit : {"word", "letter", "char"}
        What `size` counts.
    drop_short : bool
        Leave out the texts that are shorter than `size`. Otherwise they are refused.
    seed : int
        Sets the random draw.

    Returns
    -------
    Corpus
        Samples named `text#1`, `text#2` and so on. Their metadata adds `work`, `source`, `piece` and `start`,
        so that no score or test takes two samples of one work for independent texts.

    References
    ----------
    "consecutive" and "random" are the normal and the random sampling of stylo (Eder, Rybicki and
    Kestemont 2016).

    Examples
    --------
    >>> dict(sl.sample(sl.Corpus({"sea": "the wind and the sea"}), 2).texts)
    {'sea#1': 'the wind ', 'sea#2': 'and the '}
    """
    require_corpus(corpus, "Sampling")
    check_choice("sampling method", method, _SAMPLES_IN_WORDS)
    check_choice("unit", unit, RUNNING_UNITS)
    size = check_whole_number("size", size)
    overlap = _check_overlap(overlap, size, method)
    if n_samples is not None:
        n_samples = check_whole_number("n_samples", n_samples)

    records = {}
    origins = []
    too_short = []
    for name, text in corpus.texts.load_in_turn("Sampling", split=unit == "word"):
        tokens = locate_units(text, unit)
        if len(tokens) < size:
            too_short.append(name)
            continue
        starts = _choose_starts(len(tokens), size, method, overlap, n_samples).tolist()
        if method == "random":
            random = make_generator(seed, name)
            pieces = [_draw_bag(tokens, size, unit, random) for _ in starts]
        else:
            edges = np.concatenate([[0], tokens.starts[1:], [text.size]])
            pieces = [
                text.cut(edges[start], edges[start + size], at_words=unit == "word") for start in starts
            ]
        digits = len(str(len(pieces)))
        for number, (start, piece) in enumerate(zip(starts, pieces), 1):
            records[f"{name}#{number:0{digits}}"] = piece
            origins.append({"source": name, "piece": number, "start": start})
    if too_short and not (drop_short and records):
        raise Refusal(
            f"Shorter than {size:,} {unit}s: {quote_names(too_short)}.",
            "Lower the size, or pass drop_short=True.",
            "sample_size",
        )

    kind = f"{_SAMPLES_IN_WORDS[method]} of {size:,} {unit}s"
    clauses = [f"We cut the texts into {len(records):,} {kind}"]
    if overlap:
        clauses.append(f"overlapping by {overlap:,}")
        kind += f", overlapping by {overlap:,}"
    if n_samples:
        clauses.append(f"at most {n_samples:,} from a text")
    if method == "random":
        clauses.append(f"with the seed {seed}")
    if too_short:
        clauses.append(
            f"and left out {pluralize(len(too_short), 'shorter text')} ({join_with_and(too_short)})"
        )
        kind += f", without {pluralize(len(too_short), 'shorter text')}"
    facts = {"samples": f"{size} {unit}s", "sampling": method, "too_short": len(too_short) or None}
    describe(f"{', '.join(clauses)}.", caption=kind, balanced_to=None, **facts)

    pieces_meta = pd.DataFrame(origins, list(records))
    sources_meta = corpus.meta.assign(work=get_works(corpus.meta)).loc[pieces_meta["source"]]
    return corpus.derive(records, sources_meta.set_axis(pieces_meta.index).assign(**pieces_meta))
