"""Files that lie among the texts and are none: what stylo wrote, word lists, a README."""

import re
from itertools import dropwhile

_ABOUT_THE_CORPUS = {
    "readme",
    "license",
    "licence",
    "copying",
    "citation",
    "changelog",
    "contributing",
    "colophon",
}
_FROM_STYLO = re.compile(
    r"table_with_frequencies|wordlist|(?:stylo|classify|oppose|rolling\w*)_config|distance_table_\d.*"
    r"|(?:features|frequencies)_analyzed_.*|freq_table_\w+_set|final_results|words_(?:preferred|avoided)"
    r"|cross_validation_summary"
)
_NUMBERS = re.compile(r"""(?:"(?:\\"|[^"])*"|\S+)(?:[ \t]+-?[\d.]+(?:e-?\d+)?)+\s*""")
_SETTING = re.compile(r"[\w.]+ *(?:=|<-) *\S.*")
_LEAST_LINES = 20


def by_name(stem: str) -> str | None:
    """Why a file is no text, if its name says so."""
    if stem.lower() in _ABOUT_THE_CORPUS:
        return "it is about the corpus"
    return (
        "stylo wrote it" if _FROM_STYLO.fullmatch(re.sub(r" ?\(\d+\)$| - copy$", "", stem.lower())) else None
    )


def by_content(text: str) -> str | None:
    """The same for a plain text file under any name."""
    lines = [line.strip() for line in text[:100_000].split("\n", 300)[:-1]]
    lines = list(
        dropwhile(lambda line: line.startswith("#"), filter(None, lines))
    )  # a list may open with comments
    if len(lines) > 2 and all(map(_NUMBERS.fullmatch, lines[1:])):
        return "it is a table of numbers"
    if len(lines) >= _LEAST_LINES and all(map(_SETTING.fullmatch, lines)):
        return "it is a list of settings"
    # Running text with a word on each line would soon repeat one.
    if (
        len(lines) >= _LEAST_LINES
        and len(set(lines)) == len(lines)
        and not any(re.search(r"\s|\d{3}|\w{30}|[，。、]", line) for line in lines)
    ):
        return "it is a word list"
    return "it is a word list" if text.startswith("# This file contains the words that were used") else None
