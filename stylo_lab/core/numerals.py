"""The numbers in headings and file names: "XIV", "Twenty-First", "secundus", "Drittes"."""

import regex

ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})(?<=[ivxlc])"
_A_NUMERAL = regex.compile(ROMAN, regex.IGNORECASE)
# How the words for 1, 2, 3 and so on begin, in English, Latin, German and French.
_UNITS = [
    regex.compile(beginnings)
    for beginnings in (
        "one|first|prim|erste|premi",
        "two|sec[ou]nd|zweite|deuxi",
        "thi?r|terti|dritte|troisi",
        "four|for|quart|vierte|quatri",
        "fi[fv]|quint|fünfte|cinqui",
        "six|sext|sechste",
        "seven|septi|sieb(?:en)?te",
        "eigh|octav|achte|huiti",
        "nin|neunte|neuvi",
        "ten|zehnte|dixi",
        "eleven|[ei]+lfte|onzi",
        "twel|zwölfte|douzi",
    )
]


def arabic(number: str) -> str:
    """Of a Roman numeral; anything else stays."""
    if not _A_NUMERAL.fullmatch(number):
        return number
    digits = [{"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}[letter] for letter in number.lower()]
    return str(sum(-one if one < after else one for one, after in zip(digits, [*digits[1:], 0])))


def _word_value(word: str) -> int:
    unit = next((value for value, beginnings in enumerate(_UNITS, 1) if beginnings.match(word)), 0)
    if word.endswith(("ty", "tieth")):
        return 10 * (unit or 2 * word.startswith("twen"))
    return unit + 10 * ("teen" in word and unit > 0)


def value_of(number: str) -> str:
    """In digits, or empty if the word is not known."""
    if (digits := arabic(number)).isdecimal():
        return digits
    values = [_word_value(word) for word in number.lower().removeprefix("the ").split("-")]
    return str(sum(values)) if all(values) else ""
