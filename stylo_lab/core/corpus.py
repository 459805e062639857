"""A corpus: named texts and their metadata."""

import itertools
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from .checks import listing, plural
from .copies import sketch_batch, sketches_of
from .divisions import text_from
from .history import History, Step
from .independence import settled
from .metadata import complete, positions
from .parallel import each, progress
from .recording import note, note_facts, note_options, recorded
from .text import Sketch, Text, batches, words_of

# What a note is: something to look at, why a file was not read, or how a text's author or work was decided.
# The kind FILE names the file that a text came from, or another that the corpus needs.
REMARK, SKIPPED, DECIDED, FILE = "remark", "skipped", "decided", "file"


class Note(NamedTuple):
    about: str  # a text or a file; empty for the whole corpus
    text: str
    kind: str = REMARK


class Texts(Mapping[str, str]):
    """Name -> text. The texts of a large corpus stay on disk and are read when asked for."""

    def __init__(self, records: Mapping[str, Text], history: History | None = None) -> None:
        self.records, self.history = dict(records), history or History()

    def __getitem__(self, name: str) -> str:
        return self.records[name].read()

    def __contains__(self, name: object) -> bool:
        return name in self.records

    def __iter__(self) -> Iterator[str]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return f"<Texts: {listing(self, 5)}>"

    def held(self, label: str, *, split: bool = True) -> Iterator[tuple[str, Text]]:
        """Each text in memory for its turn. `split` finds the words, which is quicker for a batch at once."""
        for batch in progress(list(batches(self.records.items(), lambda item: item[1].size)), label):
            texts = {name: text.held() for name, text in batch}
            if split:
                words_of(list(texts.values()))
            yield from texts.items()


def _taken_in(strings: list[str]) -> list[Text]:
    sketch_batch(texts := [text_from(text) for text in strings])  # while they are in the cache
    return texts


class Corpus:
    """Texts by name, with a table about them. No stage alters a corpus.

    `sl.read_corpus` makes one from files; call this for texts that you have as strings.

    Parameters
    ----------
    texts : dict
        Each text under its name.
    meta : DataFrame, optional
        A row for each text, indexed by its name. Without an `author` column, the author is what precedes
        the first underscore of the name. Pieces of one work and copies are noted in it; see `sl.check_corpus`.
    notes : list of pairs
        A text's name and a remark on it, for `sl.check_corpus`.

    Attributes
    ----------
    texts : mapping
        Each text under its name.
    meta : DataFrame
        The author, and all else that is known of each text.
    history : History
        The steps that made the corpus.

    Examples
    --------
    >>> corpus = sl.Corpus({"ann_sea": "the wind and the sea", "bob_town": "bread and wine"})
    >>> corpus.meta.author.tolist()
    ['ann', 'bob']
    """

    def __init__(
        self,
        texts: Mapping[str, str],
        meta: pd.DataFrame | None = None,
        *,
        notes: Sequence[tuple[str, ...]] = (),
    ) -> None:
        if not isinstance(texts, Mapping) or not texts:
            raise ValueError('A corpus needs texts by name, such as {"austen_emma": "Emma Woodhouse, ..."}.')
        is_new = not isinstance(texts, Texts)
        if not isinstance(texts, Texts):
            bad = [
                name for name, text in texts.items() if not (isinstance(name, str) and isinstance(text, str))
            ]
            if bad:
                raise ValueError(f"Names and texts must be strings; these are not: {listing(bad)}.")
            made = each(_taken_in, list(batches(texts.values(), len)), "Reading", -1, shared=True)
            texts = Texts(dict(zip(texts, itertools.chain.from_iterable(made))))
        if meta is not None and not meta.index.isin(list(texts)).any():
            raise ValueError(f"meta must be indexed by text name, such as {next(iter(texts))!r}.")
        # The outline tells two corpora apart that were both typed in.
        outline = zlib.crc32(ascii([(name, text.size) for name, text in texts.records.items()]).encode())
        step = Step(
            "Corpus",
            {} if meta is None else {"meta": {"own": "table"}},
            facts={"texts": len(texts), "outline": outline},
            starts=not texts.history,
        )
        self.texts: Texts = Texts(texts.records, texts.history.then(step))
        self.meta = complete(texts, meta)
        if is_new:
            listed = () if meta is None else meta.index.tolist()
            self.meta = settled(self.meta, self.sketches(), listed)
        self.notes = tuple(Note(*note) for note in notes)

    @property
    def history(self) -> History:
        return self.texts.history

    @history.setter
    def history(self, history: History) -> None:
        self.texts = Texts(self.texts.records, history)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Corpus: {plural(len(self), 'text')}, {plural(self.meta['author'].nunique(), 'author')}>"

    def sketches(self) -> list[Sketch]:
        return sketches_of(list(self.texts.records.values()))

    def annotated(self, unit: str) -> list[str]:
        """The names of the texts that have annotations of a unit, such as "pos"."""
        return [name for name, text in self.texts.records.items() if unit in text.annotations]

    @recorded
    def subset(self, texts: Any) -> "Corpus":
        """Keep some of the texts.

        Parameters
        ----------
        texts : name, list of names, or condition
            A condition is written on the metadata, as in `corpus.meta.year > 1900`.

        Returns
        -------
        Corpus
            Those texts, with their metadata.

        Examples
        --------
        >>> corpus = sl.example_corpus()
        >>> corpus.subset(corpus.meta.author == "eliot")
        <Corpus: 3 texts, 1 author>
        """
        kept = {name: self.texts.records[name] for name in note_subset(self.meta, texts)}
        notes = [note for note in self.notes if note[0] in kept or note[0] not in self.texts]
        return Corpus(Texts(kept), self.meta, notes=notes)


def note_subset(meta: pd.DataFrame, texts: Any) -> list[str]:
    """The names that a subset keeps. They go into the history, since a condition cannot."""
    names = meta.index[positions(meta, texts)].tolist()
    note_options(texts=names)
    note(texts=len(names))
    note_facts(among=len(meta))
    return names


def require_corpus(value: Any, purpose: str) -> Corpus:
    if not isinstance(value, Corpus):
        raise TypeError(
            f"{purpose} needs running text, as sl.read_corpus returns it, not {type(value).__name__}."
        )
    return value
