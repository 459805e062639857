"""A text as an array of code points, and the differences between files that never matter."""

import unicodedata
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

# Arrow's own allocator keeps what it has freed, which NumPy then cannot use.
POOL = pa.system_memory_pool()
ENCODINGS = {1: "ascii", 2: "utf-16-le", 4: "utf-32-le"}  # by the bytes in a code point
CURLY_FORMS = {"'": "’‘ʼ‚‛", '"': "“”„‟", "-": "\u2010\u2011"}

_PLANES_IN_USE = ((0, 0x40000), (0xE0000, 0xE1000))  # Unicode's others are empty or private
_SOFT_HYPHEN = regex.compile("\u00ad(?:[ \t]*[\n\ufdd5][ \t\ufdd5]*)?")
_INVISIBLE = "\ufeff\u2060\u200e\u200f"
_TATWEEL = "\u0640"  # the stroke that stretches an Arabic word
# Long s, ligatures, Greek's second letter forms, and Arabic's shapes by position.
_LETTER_SHAPES = "ſẛĲĳĿŀϐϑϕϖϰϱϵ\ufb00-\ufb06\ufb50-\ufdcf\ufe70-\ufefc"
_A_LETTER_SHAPE = regex.compile(f"[{_LETTER_SHAPES}]")
_UNCLEAN = rf"[\u00ad{_INVISIBLE}{_TATWEEL}{_LETTER_SHAPES}\p{{M}}\p{{NFC_QC=No}}\p{{NFC_QC=Maybe}}]"


def to_code_points(text: str) -> np.ndarray:
    """Return a number for each character, in as few bytes as will hold them all."""
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    points = np.frombuffer(text.encode("utf-16-le", "replace"), "<u2")
    if len(points) == len(text):
        return points
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def look_up(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Return `table[places]`. NumPy would first widen every place to 64 bits, which takes longer than this."""
    values = table.view(np.uint8) if table.dtype == bool else table
    return pc.take(pa.array(values), pa.array(places), memory_pool=POOL).to_numpy().view(table.dtype)


@cache
def tabulate_class(pattern: str) -> np.ndarray:
    """Say for every code point whether it is in a character class, such as `[aeiou]`."""
    table = np.zeros(0x110000, bool)
    for first, last in _PLANES_IN_USE:
        everything = np.arange(first, last, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
        for run in regex.finditer(f"{pattern}+", everything):
            table[first + run.start() : first + run.end()] = True
    return table


def mask_characters(pattern: str, points: np.ndarray) -> np.ndarray:
    """Say which of these code points are in a character class."""
    return look_up(tabulate_class(pattern), points)


def _contains(pattern: str, text: str) -> bool:
    return bool(mask_characters(pattern, to_code_points(text)).any())


def clean(text: str) -> str:
    """Undo what saving and typesetting do to a text: line ends, soft hyphens, split accents, long s, ligatures."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() or not _contains(_UNCLEAN, text):
        return text
    if "\u00ad" in text:
        text = _SOFT_HYPHEN.sub("", text)
    for invisible in _INVISIBLE:
        text = text.replace(invisible, "")
    if _contains(_A_LETTER_SHAPE.pattern, text):
        text = _A_LETTER_SHAPE.sub(lambda shape: unicodedata.normalize("NFKC", shape[0]), text)
    return unicodedata.normalize("NFC", text.replace(_TATWEEL, ""))


def lower(text: str) -> str:
    """Lower the case. The length is unchanged: Python alone would leave the dot of a Turkish İ behind."""
    return text.replace("İ", "i").lower()


def straighten(text: str) -> str:
    """Give apostrophes, quotation marks and hyphens their typewriter form. The length is unchanged."""
    if text.isascii():
        return text
    for plain, variants in CURLY_FORMS.items():
        for variant in variants:
            text = text.replace(variant, plain)
    return text
