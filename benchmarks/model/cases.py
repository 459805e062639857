"""Small cases with known answers. Each design is a way in which real cases go wrong."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from stylo_lab.attribution.representation import feature_sets as sets
from stylo_lab.attribution.representation.masking import Lexicon, drop_words
from stylo_lab.attribution.representation.passages import (
    FeatureCounter,
    KnownPieces,
    Passages,
    measure_lengths,
    span_whole,
)
from stylo_lab.attribution.representation.pieces import Cutter
from stylo_lab.attribution.representation.tokens import (
    deal_counts,
    filter_tokens,
    respell_tokens,
    split_corpus,
)
from stylo_lab.core.corpus import Corpus
from stylo_lab.core.counts import Counts
from stylo_lab.core.tally import Tally
from stylo_lab.core.tokens import Tokens, to_arrow

from .works import DATED, RELATED, load_works

N_FEATURES = 30_000
STRANGER = -1
_DESIGNS = {
    "plain": 0.42,  # all texts are of one kind
    "habits": 0.06,  # and so, but every writer is made far more distinct
    "outlier": 0.05,  # and so, but for one implausible candidate
    "mixed": 0.05,  # every author is known in two kinds, as they come
    "crossed": 0.12,  # each author is known in one of two kinds, and is asked about in both
    "shift": 0.08,  # all are known in one kind, and asked about in the other
    "lone": 0.11,  # one candidate and the strangers are of one kind, and everyone else of another
    "unlike": 0.07,  # the background is of another kind
    "period": 0.04,  # the strangers are the first candidate's contemporaries, and the others of any time
}
# So many more cases are drawn of designs in which a fit to the others went wrong. That is how to mend a wrong verdict.
MORE_CASES = {
    "period": 300,
    "lone": 100,
    "unlike": 100,
    "scanned": 300,  # of one kind, but the first candidate's texts and the strangers' are full of misread letters
    "mislabelled": 150,  # of one kind, but many known works stand under the wrong author
    "uneven": 150,  # of one kind, and some authors are known by far less text than others
}
_OF_TWO_KINDS = ("outlier", "mixed", "crossed", "shift", "lone", "unlike", "period")
_N_CANDIDATES = (1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 8, 12, 20)
_N_BACKGROUND = (0, 0, 0, 0, 0, 2, 4, 6, 8, 12, 20, 40)
_N_QUESTIONED = 12  # by candidates, and as many by strangers
USUAL_WORDS = 90_000  # the most that are known in a small case
_MOST_WORDS = 1_600_000  # and in one of many whole novels
_CHANCES_OF_SIZES = {USUAL_WORDS: 0.81, 300_000: 0.15, _MOST_WORDS: 0.04}
_MARKS = (",", ";", ":", ".", "!", "?", "—", "(", ")", "'", "-", "…")
_UNITS = (sets.WORDS,) * 8 + (sets.CHARACTER_TRIGRAMS, sets.LETTERS)


class Case(NamedTuple):
    """`truth` has the number of each questioned text's candidate, or STRANGER."""

    about: dict[str, Any]
    known: KnownPieces
    n_candidates: int
    pieces: Passages
    pool: sparse.csr_array
    truth: np.ndarray


class Author(NamedTuple):
    """The rows of the works that may be known, and of those that may be questioned."""

    known: list[int]
    asked: list[int]


@cache
def _list_works_by_kind() -> dict[str, dict[str, list[int]]]:
    by_kind = load_works().groupby("kind")
    return {
        kind: {author: list(rows) for author, rows in works.groupby("author").groups.items()}
        for kind, works in by_kind
    }


class _Casting:
    """Draws authors, none of them twice."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._taken: set[str] = set()

    def draw(
        self, known_kinds: Sequence[str], asked_kinds: Sequence[str] = (), *, near: Author | None = None
    ) -> Author | None:
        """One work is set aside for the questions, if there are any. `near` asks for a contemporary."""
        by_kind = _list_works_by_kind()
        work_of = load_works()["work"]
        names = {name for kind in known_kinds or asked_kinds for name in by_kind[kind]} - self._taken
        order = list(self._random.permutation(sorted(names)))
        if near is not None:
            years = load_works().groupby("author")["year"].mean()
            order.sort(key=(years - load_works()["year"][near.asked].mean()).abs().get)
        for name in order:
            known, asked = (
                [row for kind in kinds for row in by_kind[kind].get(name, ())]
                for kinds in (known_kinds, asked_kinds)
            )
            known = list(self._random.permutation(known))
            if known_kinds and asked:
                set_aside = work_of[self._random.choice(asked)]
                known = [row for row in known if work_of[row] != set_aside]
            if (known or not known_kinds) and (asked or not asked_kinds):
                self._taken.add(name)
                return Author(known, asked)
        return None


def _choose_kinds(design: str, half: str, random: np.random.Generator) -> tuple[str, str]:
    works = load_works()
    kinds = works[works["half"] == half].groupby("kind")["author"].nunique()
    if design in ("mixed", "crossed", "shift"):
        first, second = random.permutation(random.choice([pair for pair in RELATED if pair[0] in kinds]))
        return first, second
    if design == "period":
        return next(pair for pair in DATED if pair[0] in kinds)
    chances = np.sqrt(kinds.clip(upper=25)) * np.where(
        kinds.index.str.contains("dialogue|narration|comed|traged"), 0.3, 1
    )
    first = random.choice(kinds.index, p=chances / chances.sum())
    others = [kind for kind in kinds.index if kind[:2] == first[:2] and kind != first]
    return first, random.choice(others or [first])


def _cast(design: str, first: str, second: str, random: np.random.Generator) -> list[list[Author]]:
    """Return the candidates, the strangers and the background."""
    casting = _Casting(random)
    both = (first, second)
    n_candidates = random.choice(_N_CANDIDATES)
    n_background = max(random.choice(_N_BACKGROUND), 4 * (n_candidates == 1 or design == "unlike"))
    background_is_mixed = random.random() < 0.6

    def choose_known(number: int, is_candidate: bool) -> Sequence[str]:
        if design in ("mixed", "period") or (
            design in ("crossed", "shift") and background_is_mixed and not is_candidate
        ):
            return both
        is_other = {"crossed": number % 2, "lone": number > 0 or not is_candidate, "unlike": not is_candidate}
        return [both[int(is_other.get(design, 0))]]

    def choose_asked(number: int) -> Sequence[str]:
        return {"mixed": both, "period": both, "crossed": both, "shift": [second]}.get(
            design, choose_known(number, True)
        )

    candidates = [
        casting.draw(choose_known(number, True), choose_asked(number))
        for number in range(min(n_candidates, 2))
    ]
    near = candidates[0] if design == "period" else None
    strangers = [casting.draw((), choose_asked(0), near=near) for _ in range(2)]
    candidates += [
        casting.draw(choose_known(number, True), choose_asked(number)) for number in range(2, n_candidates)
    ]
    if design == "outlier":
        candidates.append(casting.draw([second]))
    background = [casting.draw(choose_known(number, False)) for number in range(n_background)]
    strangers += [
        casting.draw((), choose_asked(0), near=near) for _ in range(2 if near else _N_QUESTIONED - 2)
    ]
    return [[author for author in authors if author] for authors in (candidates, strangers, background)]


def _cut(tokens: Tokens, length: float, random: np.random.Generator) -> Tokens:
    """Cut a passage anywhere. It keeps only its own words, as a text of that length would."""
    start = random.integers(max(tokens.starts[-1] + 1 - int(length), 0) + 1)
    passage = tokens.between(start, start + int(length))
    used, ids = np.unique(passage.ids, return_inverse=True)
    return Tokens(ids.astype(np.int32), tokens.vocabulary.take(used), passage.starts)


def _make_editor(random: np.random.Generator) -> Callable[[Tokens], Tokens]:
    """An editor changes some kinds of mark, always or now and then, into another or into nothing."""
    changes = {
        mark: (random.choice([*_MARKS[:7], "", "", ""]), random.random() ** 0.5)
        for mark in _MARKS
        if random.random() < 0.4
    }
    if random.random() < 0.05:
        changes = dict.fromkeys(_MARKS, ("", 1))

    def edit(tokens: Tokens) -> Tokens:
        old = tokens.vocabulary.to_pylist()
        new, chances = zip(*(changes.get(token, (token, 0)) for token in old))
        is_changed = random.random(len(tokens)) < np.array(chances)[tokens.ids]
        vocabulary = pa.concat_arrays([tokens.vocabulary, to_arrow(map(str, new))])
        edited = Tokens(tokens.ids + len(old) * is_changed, vocabulary, tokens.starts)
        is_kept = ~(is_changed & (np.array(new) == "")[tokens.ids])
        return respell_tokens(filter_tokens(edited, is_kept), vocabulary)

    return edit


def _give_habit(tokens: Tokens, writer: str, strength: float) -> Tokens:
    """Let a writer shun some words far more than real novelists do, as people's spellings and dialects can make them."""
    words = pc.utf8_lower(tokens.vocabulary).to_numpy(zero_copy_only=False)
    likings = pd.util.hash_array(words + writer) / 2**64
    is_kept = np.random.default_rng(len(tokens)).random(len(tokens)) < likings[tokens.ids] ** strength
    is_word = np.diff(tokens.starts, prepend=-1) > 0
    is_kept[0] = True
    return drop_words(tokens, ~is_kept[is_word])


def _misread(tokens: Tokens, rate: float, as_typed: bool, random: np.random.Generator) -> Tokens:
    characters = np.array(list(("" if as_typed else " ").join(tokens.spell())))
    is_misread = random.random(len(characters)) < rate
    characters[is_misread] = random.choice(np.unique(characters), is_misread.sum())
    return split_corpus(Corpus({"scan": "a " + "".join(characters)}), as_typed)[0]


def _tabulate(known: list[Tokens], asked: list[Tokens], random: np.random.Generator) -> list[Tokens]:
    """Count the texts as a user's table would, and deal them out again."""
    source = [*known, *asked]
    counter = FeatureCounter([_UNITS[random.integers(len(_UNITS))]], None, False)
    passages = counter.fit_transform(
        source, span_whole(source), random.choice([100, 500, 2000, 5000, 50_000, 50_000])
    )
    meta = pd.DataFrame({"author": None}, [str(number) for number in range(len(source))])
    tally = Tally(counter.features[0], passages.counts[0])
    counts = Counts(tally, passages.totals[:, 0], meta, fixed_order=True)
    if random.random() < 0.15:  # stylo's tables have only percentages
        counts = counts.with_rows(sparse.diags_array(100 / counts.totals) @ counts.matrix, None, meta)
    return deal_counts(counts)


def _draw_between(least: float, most: float, random: np.random.Generator) -> float:
    return np.exp(random.uniform(np.log(least), np.log(most)))


def draw_case(half: str, seed: Sequence[int], most_words: int | None = None, wanted: str = "") -> Case:
    random = np.random.default_rng(seed)
    works = load_works()
    most_words = most_words or random.choice(list(_CHANCES_OF_SIZES), p=list(_CHANCES_OF_SIZES.values()))
    is_whole = most_words > USUAL_WORDS
    while True:
        design = wanted or random.choice(list(_DESIGNS), p=list(_DESIGNS.values()))
        first, second = _choose_kinds(design, half, random)
        candidates, strangers, background = _cast(design, first, second, random)
        n_authors = len(candidates + background)
        least_authors = random.integers(2, 14) if most_words == _MOST_WORDS else 2
        has_kinds = (first != second or design not in _OF_TWO_KINDS) and not (is_whole and "PAN" in first)
        if has_kinds and strangers and candidates and candidates[0].asked and n_authors >= least_authors:
            break
    typed_share = 0.45 if "PAN" in first and "novels" not in first else 0.08
    form = random.choice(
        ["typed", "counts", "editors", "bare"], p=[typed_share, 0.16, 0.12, 0.72 - typed_share]
    )
    tokens_of = works["typed" if form == "typed" else "bare"]
    n_works = random.choice([1, 2, 2, 2, 3, 3, 4, 5, 7, 12]) + (design == "mislabelled")
    is_even = random.random() < 0.5
    authors = candidates + background
    if design == "plain" and len(candidates[0].known) > 1 and background and random.random() < 0.06:
        authors.append(Author(candidates[0].known[::-1], []))  # one person stands under two names
    length = 45_000 if is_whole else _draw_between(250, 12_000, random)
    length = min(length, max(most_words / len(authors) / min(n_works, 3), 250))
    is_cut_up = random.random() < 0.08  # the pieces of few works pass for many works

    rows, known = [], []
    for number, author in enumerate(authors):
        own = author.known[: n_works if is_even else random.integers(1, n_works + 2)]
        own_length = length * (1 if is_even else _draw_between(0.35, 2, random)) / max(len(own) / 3, 1)
        if design == "uneven" and number % 2 == seed[-1] % 2:
            own = own[:1]
            own_length *= _draw_between(0.1, 0.6, random)
        for row in own:
            tokens = _cut(tokens_of[row], max(own_length, 150), random)
            n_parts = 3 if is_cut_up and tokens.starts[-1] > 900 else 1
            edges = np.linspace(0, tokens.starts[-1] + 1, n_parts + 1).astype(int)
            known += [
                _cut(tokens.between(*pair), pair[1] - pair[0], random) for pair in zip(edges, edges[1:])
            ]
            rows += [(number, row)] * n_parts
    texts = pd.DataFrame(rows, columns=["author", "row"])
    known_works = set(works["work"][texts["row"]])

    def list_unseen(author: Author) -> list[int]:
        return [row for row in author.asked if works["work"][row] not in known_works]

    testable = [number for number in random.permutation(len(candidates)) if list_unseen(candidates[number])]
    truth = np.append(np.resize(testable, _N_QUESTIONED), np.full(_N_QUESTIONED, STRANGER))
    writers = [candidates[number] for number in truth[:_N_QUESTIONED]]
    writers += [strangers[turn % len(strangers)] for turn in range(_N_QUESTIONED)]
    asked_lengths = {USUAL_WORDS: (120, 3500), _MOST_WORDS: (250, 12_000)}.get(most_words, (250, 5000))
    asked_length = _draw_between(*asked_lengths, random)
    if random.random() < 0.05:
        asked_length = _draw_between(6, 120, random)
    asked_rows = [random.choice(list_unseen(writer)) for writer in writers]
    if random.random() < 0.2:  # a stranger of any kind, even of another language
        is_foreign = (works["half"] == half) & ~works["author"].isin(works["author"][texts["row"]])
        asked_rows[-1] = random.choice(works.index[is_foreign])
    asked = [_cut(tokens_of[row], asked_length * _draw_between(0.5, 2, random), random) for row in asked_rows]

    if random.random() < 0.4:  # a stranger in a language that nobody here writes
        asked[-2] = respell_tokens(asked[-2], pc.utf8_reverse(asked[-2].vocabulary))

    if design == "mislabelled":
        is_moved = texts.groupby("author").cumcount() % 2 == 1
        texts["author"] = (texts["author"] + is_moved) % len(authors)
    if design == "scanned":
        scan = partial(
            _misread, rate=_draw_between(0.005, 0.04, random), as_typed=form == "typed", random=random
        )
        known = [scan(tokens) if author == 0 else tokens for tokens, author in zip(known, texts["author"])]
        asked = [
            scan(tokens) if writer <= 0 or random.random() < 0.2 else tokens
            for tokens, writer in zip(asked, truth)
        ]
    if design == "habits":
        strength = _draw_between(0.15, 1.5, random)
        known = [
            _give_habit(tokens, works["author"][row], strength) for tokens, row in zip(known, texts["row"])
        ]
        asked = [
            _give_habit(tokens, works["author"][row], strength) for tokens, row in zip(asked, asked_rows)
        ]
    if form == "editors":
        editors = [_make_editor(random), _make_editor(random), lambda tokens: tokens]
        editor_of = random.integers(3, size=len(authors))
        known = [editors[editor_of[author]](tokens) for author, tokens in zip(texts["author"], known)]
        asked = [editors[random.integers(3)](tokens) for tokens in asked]
    texts["work"] = np.arange(len(texts))
    if form == "counts":
        dealt = _tabulate(known, asked, random)
        known, asked = dealt[: len(known)], dealt[len(known) :]
        counter = FeatureCounter([sets.FeatureSet("counts")], None, False)
    else:
        lexicon = Lexicon.fit(known, texts["work"].to_numpy(), texts["author"].to_numpy())
        counter = FeatureCounter(sets.FOR_A_VERDICT, lexicon, form == "typed")
    texts["length"] = measure_lengths(known)
    cutter = Cutter(known, texts, len(candidates), counter, N_FEATURES)
    about = {"half": half, "design": design, "form": form, "kind": first, "background": len(background)}
    return Case(about, cutter.known, len(candidates), *cutter.count(asked, span_whole(asked)), truth)
