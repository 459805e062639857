"""Notice spelling conventions that divide a corpus, and text that was decoded wrongly."""

import json
import re
import unicodedata
from collections import defaultdict

import numpy as np
import regex

from ..core.corpus import Note
from ..core.counts import Counts

_COMMONEST = 600
_LEAST_USES = 5
_LEAST_PAIRS = 3
_SAME_LETTER = str.maketrans(
    {"v": "u", "j": "i", "y": "i", "ß": "ss", "æ": "ae", "œ": "oe", "ϲ": "σ", "ς": "σ"}
)
_SPELLING_OF = {
    "early-modern": {"the", "and", "that", "of"},
    "latin": {"et", "in", "non", "est", "cum", "ad", "quod", "sed"},
    "greek": {"καί", "καὶ", "δέ", "δὲ", "τό", "τὸ"},
}
_GARBLED = regex.compile(
    # UTF-8 that was read as a legacy encoding
    "â€|[ÃÅÄÐÑÎ][\u0080-\u00bf](?<!\u00a0)|[\ufffd\u0081-\u0084\u0086-\u009f]"
    # Central European, Cyrillic and Greek that were read as windows-1252
    r"|[¿³¹£¥¼¾¯](?<=\p{L}.)\p{Ll}|[¿³¹](?<=\p{Ll}\p{Ll}.)(?=[ ,.])(?=(?s:.{0,300})\p{L}[¿³¹æê]\p{Ll})"
    r"|ø[íá]|[ìø](?<=\p{L}.)\p{L}*[žšý]|[À-ÖØ-öø-ÿ]{5}"
)


def garbled(text: str) -> str | None:
    """The first place that looks wrongly decoded."""
    found = None if text.isascii() else _GARBLED.search(text, 0, 200_000)
    return found and " ".join(text[max(0, found.start() - 10) : found.end() + 10].split())


def _by_letters(word: str) -> str:
    """Without the differences that are never more than a convention."""
    marks = "[\u0304\u0306]" if regex.match(r"\p{Latin}", word) else "[\u0300\u0301]"
    return re.sub(marks, "", unicodedata.normalize("NFD", word)).translate(_SAME_LETTER).replace("th", "t")


def _divides(uses: np.ndarray) -> bool:
    """Whether some texts keep to one of two forms, and some to the other."""
    shares = (uses[:, 1] / np.maximum(uses.sum(axis=1), 1))[uses.sum(axis=1) >= _LEAST_USES]
    return bool(len(shares)) and shares.min() < 0.05 and shares.max() > 0.9


def dividing_spellings(words: Counts) -> Note | None:
    """Advice, if some texts spell common words one way and others another. `words` are lower-cased."""
    commonest = words.take_first(_COMMONEST)
    features = commonest.features
    table = commonest.matrix
    marks = {name: len(common & set(features[:30])) for name, common in _SPELLING_OF.items()}
    spelling = next((name for name, found in marks.items() if found >= 2 + (name == "latin")), None)
    alike: dict[str, list[int]] = defaultdict(list)
    for column, word in enumerate(features):
        key = _by_letters(word)
        if spelling == "early-modern":  # elsewhere a doubled letter or a final e makes another word
            key = re.sub(r"(.)\1", r"\1", key).removesuffix("e")
            if "th" in word:
                key += "h"
        if len(word) > 1:
            alike[key].append(column)
    pairs = {}
    for usual, other in ((columns[0], other) for columns in alike.values() for other in columns[1:]):
        # Greek's grave accent follows the next word, so every text has both forms.
        forms = [
            unicodedata.normalize("NFD", features[column]).replace("\u0300", "\u0301")
            for column in (usual, other)
        ]
        if (spelling == "greek" and forms[0] == forms[1]) or _divides(table[:, [usual, other]].toarray()):
            pairs[features[other]] = features[usual]
    if len(pairs) < _LEAST_PAIRS and all(_by_letters(old) != _by_letters(new) for old, new in pairs.items()):
        return None
    shown = ", ".join(f"{old}/{new}" for old, new in list(pairs.items())[:3])
    call = f"sl.normalize(corpus, spelling={json.dumps(spelling or pairs, ensure_ascii=False)})"
    remark = f"Spellings such as {shown} divide the texts, and will count as style."
    return Note("", remark, in_python=f"Even them out with {call}.", option="spelling")
