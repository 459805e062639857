"""Cut texts into samples. Every piece remembers its work."""

import numpy as np

from ..core.checks import choose, listing, whole_number
from ..core.corpus import Corpus, Texts, require_corpus
from ..core.independence import works
from ..core.recording import note, note_facts, recorded
from ..core.text import Text, Tokens
from .drawing import generator
from .tokens import Splitting

SAMPLED_UNITS = ("word", "letter", "char")


def spaced(total: int, size: int, number: int) -> np.ndarray:
    """Where evenly spaced passages start, from end to end of a text."""
    return np.unique(np.linspace(0, total - size, number).astype(int) if number > 1 else (total - size) // 2)


def _bag(tokens: Tokens, drawn: np.ndarray, gap: str) -> Text:
    bag = Tokens(tokens.ids[drawn], tokens.vocabulary, tokens.starts[drawn]).spelled()
    return Text(gap.join(bag))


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
    choose("sampling method", method, ["consecutive", "overlapping", "spaced", "random"])
    splitting = Splitting(choose("unit", unit, SAMPLED_UNITS))
    size = whole_number("size", size)
    most = None if n_samples is None else whole_number("n_samples", n_samples)
    shared = whole_number(
        "overlap", size // 2 * (method == "overlapping") if overlap is None else overlap, least=0
    )
    if shared >= size or (shared and method in ("spaced", "random")):
        raise ValueError(f"overlap={overlap} must be below size={size}, and is for overlapping samples only.")
    texts, rows, short = {}, [], []
    for name, text in corpus.texts.held("Sampling", split=unit == "word"):
        (units,) = splitting.split([text])
        if len(units) < size:
            short.append(name)
            continue
        if method == "random":
            starts, random = np.zeros(most or 1, int), generator(seed, name)
            pieces = [
                _bag(units, random.choice(len(units), size, replace=False), splitting.gap) for _ in starts
            ]
        else:
            every = np.arange(0, len(units) - size + 1, size - shared)
            starts = spaced(len(units), size, most or 1) if method == "spaced" else every[:most]
            edges = np.concatenate([[0], units.starts[1:], [text.size]])
            pieces = [text.piece(edges[at], edges[at + size], at_words=unit == "word") for at in starts]
        for number, (start, piece) in enumerate(zip(starts.tolist(), pieces), 1):
            texts[f"{name}#{number:0{len(str(len(starts)))}}"] = piece
            rows.append((name, number, start))
    if short and not (drop_short and texts):
        raise ValueError(
            f"Shorter than {size:,} {unit}s: {listing(short)}. Lower the size, or pass drop_short=True."
        )
    note(samples=f"{size} {unit}s", sampling=method, balanced_to=None, too_short=len(short) or None)
    note_facts(texts=len(texts), overlap=shared, dropped=short)
    origin, numbers, offsets = map(list, zip(*rows))
    meta = (
        corpus.meta.assign(work=works(corpus.meta))
        .loc[origin]
        .assign(source=origin, piece=numbers, start=offsets)
    )
    return Corpus(Texts(texts), meta.set_axis(list(texts)))
