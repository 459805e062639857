"""The explorer's controls: what each offers, what it says of itself, and where it has no effect."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Counts
from ...delta.measures import MEASURES
from ...features.splitting import ANNOTATIONS
from ...inference.variation import list_factors
from ...reading.check import UNSPACED, find_script
from .controls import STANDARD, Control
from .fields import SUBJECT
from .pictures import INPUTS, PICTURES, TWO_TEXTS

OWN_MEASURE = "minkowski (scaling, p)"
_MOST_VALUES = 300  # of one column, in a list
_LANGUAGES = {"no": "", "English": "en", "French": "fr", "German": "de", "Dutch": "nl", "Italian": "it"}
_LANGUAGES |= {"Latin": "la", "Spanish": "es"}
_DIVISIONS = {"whole texts": "", "chapters": "chapter", "books": "book", "acts": "act", "scenes": "scene"}
_SAMPLES = {"no samples": 0} | {f"{size:,} words": size for size in (500, 1000, 2000, 5000, 10_000, 20_000)}
SINGLE_WORDS = ("words", "lemmas", "features")  # a table from stylo does not say what its features are
_UNUSED = "This picture does not use it."


def _list_groups(meta: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """List each value that two texts or more share, in any column."""
    groups: dict[str, tuple[str, ...]] = {}
    for column, values in meta.items():
        sizes = values.dropna().astype(str).value_counts()
        for value in sorted(sizes.index[sizes > 1][:_MOST_VALUES]):
            groups[f"{column}: {value}"] = (str(column), value)
    return groups


def _list_units(texts: Corpus | Counts) -> dict[str, str]:
    if isinstance(texts, Counts):
        return {texts.kind: "word" if texts.counting is None else texts.counting.unit}
    units = {"words": "word", "characters": "char", "letters": "letter"}
    if any(find_script(texts.texts[name]) in UNSPACED for name in texts.meta.index[:20]):
        units = {"characters": "char"} | units
    names = {"pos": "parts of speech", "lemma": "lemmas"}
    return units | {names[unit]: unit for unit in ANNOTATIONS if texts.list_annotated(unit)}


def _needs_text(texts: Corpus | Counts) -> str | None:
    return "These texts are counted already." if isinstance(texts, Counts) else None


def _needs_words(texts: Corpus | Counts, unit: str) -> str | None:
    return _needs_text(texts) or (None if unit == "word" else "This applies to words only.")


def _needs_single_words(texts: Corpus | Counts, unit: str, n: int) -> str | None:
    is_single = n == 1 if isinstance(texts, Corpus) else texts.kind in SINGLE_WORDS
    return None if is_single and unit in ("word", "lemma") else "This applies to single words only."


def _unless_used(*inputs: str) -> Callable[[str], str | None]:
    return lambda view: None if set(inputs) & set(INPUTS[view]) else _UNUSED


def _needs_pair(view: str, within: str) -> bool:
    return "first" not in INPUTS[view] or (view == "concordance" and within != TWO_TEXTS)


def _fold(group: str, **controls: Control) -> dict[str, Control]:
    return {name: replace(control, group=group, is_folded=True) for name, control in controls.items()}


_FEATURES = {"n_mfw": replace(STANDARD["n_mfw"], group="Features", idle=_unless_used("n_mfw"))} | _fold(
    "Features",
    unit=Control(None, _list_units, help="What is counted.", idle=_needs_text),
    n=Control(
        1,
        [1, 2, 3, 4, 5],
        "slider",
        "in runs of",
        "2 counts pairs, 3 triples, and so on (n-grams).",
        idle=_needs_text,
    ),
    lowercase=Control(False, None, "tick", "ignore capitals", "Count “The” as “the”.", idle=_needs_text),
    contractions=Control(
        False, None, "tick", "keep contractions whole", "Count “don't” as one word.", idle=_needs_words
    ),
    hyphens=Control(
        False,
        None,
        "tick",
        "keep hyphenated words whole",
        "Count “to-morrow” as one word.",
        idle=_needs_words,
    ),
    pronouns=Control(
        "",
        _LANGUAGES,
        "list",
        "delete pronouns",
        "They tell more of a narrator than of an author.",
        idle=_needs_single_words,
    ),
    culling=Control(
        0,
        [tenths / 10 for tenths in range(11)],
        "slider",
        help="Keep only the words that this share of the texts use.",
        number_format=".0%",
    ),
    skip=Control(
        0,
        [0, 5, 10, 20, 50, 100, 200, 500, 1000],
        "slider",
        "skip the top",
        "Leave out the most frequent words.",
    ),
    words=Control(
        "", None, "lines", "own word list", "Paste the only words to use, and click outside the box."
    ),
    stop_words=Control("", None, "lines", "leave out", "Paste words to ignore, such as names."),
    division=Control(
        "", _DIVISIONS, "list", "split into", "Each part becomes a text of its own.", idle=_needs_text
    ),
    sample_size=Control(
        0, _SAMPLES, "list", "samples of", "Cut the texts up; a shorter text is left out.", idle=_needs_text
    ),
    sampling=Control(
        "consecutive",
        {
            "one after another": "consecutive",
            "one from the middle": "spaced",
            "one bag of random words": "random",
        },
        help="How the samples are taken.",
        idle=lambda sample_size: not sample_size and "Choose a size of sample first.",
    ),
    only=Control(
        None,
        lambda texts: {"all texts": ()} | _list_groups(texts.meta),
        help="Look at one group of the texts.",
    ),
)
_DISTANCE = {
    "measure": replace(
        STANDARD["measure"], options=[*MEASURES, OWN_MEASURE], group="Distance", idle=_unless_used("distance")
    ),
    "scaling": replace(STANDARD["scaling"], group="Distance", idle=_unless_used("distance", "scaling")),
    "p": replace(
        STANDARD["p"],
        help="Moving p gives a Minkowski distance; 1 is Burrows's.",
        group="Distance",
        idle=_unless_used("distance"),
    ),
} | _fold(
    "Distance",
    adjust_for=Control(
        "",
        lambda counts: (
            {"nothing": ""} | {name: name for name in list_factors(counts.meta) if name != "author"}
        ),
        label="take out",
        help="Remove what goes with the form, the genre or the year.",
        idle=_unless_used("distance", "adjust_for"),
    ),
    transform=replace(STANDARD["transform"], idle=_unless_used("distance", "transform")),
)
_PICTURE = {
    "view": Control(
        "dendrogram",
        lambda texts: [
            name for name in PICTURES if isinstance(texts, Corpus) or "pieces" not in INPUTS[name]
        ],
        help="A tree, a map, or the words behind them.",
        group="Picture",
    ),
} | _fold(
    "Picture",
    by=Control(
        "author",
        lambda counts: list(counts.meta.columns),
        label="colour by",
        help="The column that colours the texts, and that the scores are for.",
        idle=_unless_used("by"),
    ),
    method=replace(STANDARD["method"], start="ward", idle=_unless_used("method")),
)
_SUBJECT = {
    "word": Control("", None, "line", help="Type a word, and press Enter.", idle=_unless_used("word")),
    "within": Control(
        "all texts",
        ["all texts", TWO_TEXTS],
        label="search in",
        help="Where to look.",
        idle=_unless_used("within"),
    ),
    "first": Control(
        None, lambda counts: list(counts.meta.index), help="One of the two texts.", idle=_needs_pair
    ),
    "second": Control(
        None,
        lambda counts, first: [name for name in counts.meta.index if name != first] or [first],
        help="The other one.",
        idle=_needs_pair,
    ),
    "group": Control(
        None,
        lambda counts: _list_groups(counts.meta) or {"(none)": ()},
        help="It is set against the rest.",
        idle=_unless_used("group"),
    ),
    "page": Control(1.0, None, "number", help="Fifty lines make a page.", idle=_unless_used("page")),
}
CONTROLS: dict[str, Any] = _FEATURES | _DISTANCE | _PICTURE
CONTROLS |= {name: replace(control, group=SUBJECT) for name, control in _SUBJECT.items()}
