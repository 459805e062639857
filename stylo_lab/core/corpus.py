"""A corpus: named texts and their metadata."""

import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from .authors import unify_authors
from .copy_marking import mark_copies
from .divisions import make_text
from .history import History, Step
from .independence import add_work_and_copy_columns
from .metadata import complete_meta, find_rows
from .names import explain_numbered, find_works
from .ordering import mark_order
from .parallel import make_batches, map_parallel
from .progress import show_progress
from .recording import describe, record_option, recorded
from .sketches import sketch_batch, sketch_texts
from .spelling import Spelling
from .text import Sketch, Text, split_words
from .wording import MOST_LISTED, join_with_and, pluralize, quote_names

# The kinds of note.
REMARK = "remark"  # something to look at
SKIPPED = "skipped"  # why a file was not read
DECIDED = "decided"  # how a text's author or work was decided
FILE = "file"  # the file that a text came from, or another that the corpus needs


class Note(NamedTuple):
    about: str  # a text or a file; empty for the whole corpus
    text: str
    kind: str = REMARK
    in_python: str = ""  # the cure and its option, as in a Refusal
    option: str = ""

    def word_for_python(self) -> str:
        return f"{self.about}: {self.text} {self.in_python}".removeprefix(": ").rstrip()


COPIES_ARE_GIVEN = Note("", "the metadata says which texts are copies", DECIDED)


class TextsByName(Mapping[str, str]):
    """Name -> text. The texts of a large corpus stay on disk and are read when asked for.

    The spelling and the history are here, so that they survive `sl.Corpus(corpus.texts, other_meta)`.
    """

    def __init__(
        self, records: Mapping[str, Text], spelling: Spelling = (), history: History | None = None
    ) -> None:
        self.records = dict(records)
        self.spelling = spelling
        self.history = history or History()

    def __getitem__(self, name: str) -> str:
        return self.records[name].read()

    def __contains__(self, name: object) -> bool:
        return name in self.records

    def __iter__(self) -> Iterator[str]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return f"<TextsByName: {quote_names(self, 5)}>"

    def load_in_turn(self, label: str, *, split: bool = True) -> Iterator[tuple[str, Text]]:
        """Yield each text in memory. `split` finds the words, which is quicker for a batch at once."""
        batches = make_batches(self.records, lambda name: self.records[name].size)
        for names in show_progress(batches, label):
            texts = [self.records[name].load() for name in names]
            if split:
                split_words(texts)
            yield from zip(names, texts)


def _make_batch(strings: list[str]) -> list[Text]:
    texts = [make_text(string) for string in strings]
    sketch_batch(texts)  # while they are in the cache
    return texts


def _make_texts(strings: Mapping[str, str]) -> TextsByName:
    bad = [name for name, text in strings.items() if not (isinstance(name, str) and isinstance(text, str))]
    if bad:
        raise ValueError(f"Names and texts must be strings; these are not: {quote_names(bad)}.")
    batches = map_parallel(_make_batch, make_batches(strings.values(), len), "Reading", -1, shared=True)
    records = dict(zip(strings, itertools.chain.from_iterable(batches)))

    # No code can give these texts again, but a hash tells them from other texts that were typed in.
    outline = hashlib.sha256(ascii(list(records)).encode())
    for sketch in sketch_texts(list(records.values())):
        outline.update(sketch.digest)
    options = {"texts": {"own": outline.hexdigest()[:16]}}
    step = Step("Corpus", options, sentence=f"We took {pluralize(len(records), 'text')}.", starts=True)
    return TextsByName(records, spelling=None, history=History([step]))


def mark_works_and_copies(
    meta: pd.DataFrame, sketches: Sequence[Sketch], listed: Sequence[str] = (), numbered: str | None = None
) -> tuple[pd.DataFrame, list[Note]]:
    """Decide once, for new texts, which are pieces of one work and which are copies. The user's columns stand.

    listed: the texts in the order of the user's own table.
    numbered: what a bare number in a name means, as in `read_corpus`.
    """
    notes = []
    meta = meta.assign(author=unify_authors(meta["author"]))
    if "work" not in meta:
        meta["work"] = find_works(meta, numbered)
        remark = explain_numbered(meta).strip() if numbered is None and not meta["work"].is_unique else ""
        if remark:
            notes.append(Note("", remark, option="numbered"))
    if len(listed):
        meta = mark_order(meta, pd.Index(listed))
    if "copy_of" in meta:
        notes.append(COPIES_ARE_GIVEN)
    else:
        meta = mark_copies(meta, sketches)
    return add_work_and_copy_columns(meta), notes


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
        if meta is not None and not meta.index.isin(list(texts)).any():
            raise ValueError(f"meta must be indexed by text name, such as {next(iter(texts))!r}.")
        self.notes = tuple(Note(*note) for note in notes)
        self.texts: TextsByName = texts if isinstance(texts, TextsByName) else _make_texts(texts)
        self.meta = complete_meta(texts, meta)
        if isinstance(texts, TextsByName):
            self.meta = add_work_and_copy_columns(self.meta)
            options = {} if meta is None else {"meta": {"own": "table"}}
            self.history = texts.history.then(Step("Corpus", options, starts=not texts.history))
        else:
            listed = () if meta is None else meta.index.tolist()
            self.meta, decisions = mark_works_and_copies(self.meta, self.sketches, listed)
            self.notes += tuple(decisions)

    @property
    def history(self) -> History:
        return self.texts.history

    @history.setter
    def history(self, history: History) -> None:
        self.texts = TextsByName(self.texts.records, self.spelling, history)

    @property
    def spelling(self) -> Spelling:
        return self.texts.spelling

    @property
    def sketches(self) -> list[Sketch]:
        return sketch_texts(list(self.texts.records.values()))

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        n_authors = self.meta["author"].nunique()
        return f"<Corpus: {pluralize(len(self), 'text')}, {pluralize(n_authors, 'author')}>"

    def derive(self, records: Mapping[str, Text], meta: pd.DataFrame, notes: Sequence[Note] = ()) -> "Corpus":
        """Make a corpus of texts that come from these, and so have their spelling."""
        return Corpus(TextsByName(records, self.spelling), meta, notes=notes)

    def list_annotated(self, unit: str) -> list[str]:
        """Name the texts that have annotations of a unit, such as "pos"."""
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
        names = self.meta.index[find_rows(self.meta, texts)].tolist()
        describe_subset(names, len(self))
        kept = {name: self.texts.records[name] for name in names}
        notes = [note for note in self.notes if note.about in kept or note.about not in self.texts]
        return self.derive(kept, self.meta, notes)


def describe_subset(names: list[str], n_before: int) -> None:
    record_option("texts", names)  # a history cannot hold a condition
    sentence = f"We kept {len(names):,} of the {pluralize(n_before, 'text')}"
    if len(names) <= MOST_LISTED:
        sentence += f" ({join_with_and(names)})"
    if len(names) == n_before:
        describe(texts=n_before)
    else:
        describe(f"{sentence}.", caption=f"{len(names):,} of {n_before:,} texts", texts=len(names))


def require_corpus(value: Any, purpose: str) -> Corpus:
    if not isinstance(value, Corpus):
        raise TypeError(
            f"{purpose} needs running text, as sl.read_corpus returns it, not {type(value).__name__}."
        )
    return value
