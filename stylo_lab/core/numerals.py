"""The numbers in headings and file names: "XIV", "Twenty-First", "secundus", "Drittes"."""

import unicodedata

import regex

ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})(?<=[ivxlc])"
ORDINAL = (
    r"(?:\p{L}+-)?(?:first|second|third|last|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\p{L}+teen|\p{L}+tie)th)"
    r"|premi[eè]re?|(?:\p{L}+-|\p{L}+ et )*\p{L}+ième|"
    r"(?:ers|zwei|drit|vier|fünf|sechs|sieb(?:en)?|ach|neun|\p{L}*zehn|ei?lf|zwölf|\p{L}+igs|letz)te[rs]?"
)
_ONE_TO_NINE = "one|two|three|four|five|six|seven|eight|nine"
NUMBER_WORD = (
    rf"(?:the )?(?:{ORDINAL})|{_ONE_TO_NINE}|ten|eleven|twelve|\p{{L}}+teen"
    rf"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[-_ ](?:{_ONE_TO_NINE}))?"
    r"|(?:prim|se[cg]und|terti|terc|[cq]uart|quint|sext|septim|octav)(?:us|[aio]|er[ao]?)"
)
CHINESE_NUMBER = "[〇零一二三四五六七八九十廿卅百]+"
_A_NUMERAL = regex.compile(ROMAN, regex.IGNORECASE)
# How the words for 1, 2, 3 and so on begin, in English, Latin, German, French and Spanish.
_UNITS = [
    regex.compile(beginnings)
    for beginnings in (
        "one|first|prim|erste|premi",
        "two|se[cg][ou]nd|zweite|deuxi",
        "thi?r|terti|terce|dritte|troisi",
        "four|for|[cq]uart|vierte|quatri",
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
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


def convert_roman(number: str) -> str:
    """Write a Roman numeral in digits. Anything else stays."""
    if not _A_NUMERAL.fullmatch(number):
        return number
    digits = [_ROMAN_DIGITS[letter] for letter in number.lower()]
    total = 0
    for digit, following in zip(digits, [*digits[1:], 0]):
        total += -digit if digit < following else digit
    return str(total)


def _parse_number_word(word: str) -> int:
    """Return the value of a word such as "third", "thirteen" or "thirty", and 0 for an unknown one."""
    if word in ("twenty", "twentieth"):
        return 20
    for value, beginnings in enumerate(_UNITS, 1):
        if not beginnings.match(word):
            continue
        if word.endswith(("ty", "tieth")):
            return 10 * value
        return value + 10 if "teen" in word else value
    return 0


def _parse_chinese_number(number: str) -> int:
    """Take 一百二十 and 一二〇 for 120."""
    total = 0
    digits = 0
    for sign in number:
        value = int(unicodedata.numeric(sign))
        if value < 10:
            digits = 10 * digits + value
        else:
            total += value * (digits or 1)
            digits = 0
    return total + digits


def parse_number(number: str) -> str:
    """Write a number in digits. The result is empty if a word is not known."""
    digits = convert_roman(number)
    if digits.isdecimal():
        return digits
    if regex.fullmatch(CHINESE_NUMBER, number):
        return str(_parse_chinese_number(number))
    values = [_parse_number_word(word) for word in regex.split("[-_ ]", number.lower().removeprefix("the "))]
    return str(sum(values)) if all(values) else ""
