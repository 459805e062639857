"""Project Gutenberg's header, credits and licence, which are not the author's words."""

import re

_FLAGS = re.IGNORECASE | re.MULTILINE
_START = re.compile(
    r"^[ \t]*\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,300}\**", _FLAGS
)
_SMALL_PRINT_END = re.compile(r"^[ \t]*\*END\*? ?THE SMALL PRINT.*", _FLAGS)
_END = re.compile(
    r"^[ \t]*(?:\*+ ?)?(?:(?:End of|Ende (?:dieses|des|der)|Fin d[eu]|Fine del|Einde van)[^\n.]{0,40}?"
    r"Proje[ck]?t[o ]+Gutenberg"
    r"|Ende dieses E-?textes|\*+The Legal Small Print|START: FULL LICENSE|\** ?THE FULL PROJECT GUTENBERG LICENSE)",
    _FLAGS,
)
_CREDIT = re.compile(
    r"\s*(?:.+\n)?(?:Produced by|Transcribed (?:from|by)|Scanned (?:and proofed )?by|Credits:"
    r"|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced) by|This (?:e-?text|book) is in \w+\."
    r"|We are releasing two versions of this e-?text|This is the [78]-bit version|This book content was graciously"
    r"|Dieses Buch wurde uns freundlicherweise).*(?:\n.+){0,7}\n(?=\s*\n)",
    re.IGNORECASE,
)
_MARGIN = 40_000  # the longest header or licence is about half of this


def _without_credits(text: str, start: int, stop: int) -> tuple[int, int]:
    while credit := _CREDIT.match(text, start, stop):
        start = credit.end()
    body = text[start:stop]
    return stop - len(body.lstrip()), start + len(body.rstrip())


def inside_wrapper(text: str, *, from_gutenberg: bool = False) -> tuple[int, int]:
    """Where the author's text starts and ends.

    from_gutenberg: the file's markup has shown that, and has already lost its header.
    """
    margins = text[:_MARGIN] + text[-_MARGIN:]
    if not (from_gutenberg or "utenberg" in margins or "UTENBERG" in margins):
        return 0, len(text)
    start = _START.search(text, 0, _MARGIN)
    end = _END.search(text, max(start.end() if start else 0, len(text) - _MARGIN))
    stop = end.start() if end else len(text)
    start = start or _SMALL_PRINT_END.search(text, 0, min(stop, _MARGIN))
    if start or end or from_gutenberg:
        return _without_credits(text, start.end() if start else 0, stop)
    return 0, len(text)
