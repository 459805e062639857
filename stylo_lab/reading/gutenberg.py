"""Project Gutenberg's header and licence, which are not the author's words."""

import re

_FLAGS = re.IGNORECASE | re.MULTILINE
_START = re.compile(
    r"^[ \t]*\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,300}\**", _FLAGS
)
_SMALL_PRINT_END = re.compile(r"^[ \t]*\*END\*? ?THE SMALL PRINT.*", _FLAGS)
_END = re.compile(
    r"^[ \t]*(?:\*+ ?)?(?:END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\*+The Legal Small Print|START: FULL LICENSE)",
    _FLAGS,
)
_CREDIT = re.compile(
    r"\A\s*(?:.+\n)?(?:Produced by|Transcribed (?:from|by)|Scanned (?:and proofed )?by"
    r"|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced) by).*(?:\n.+){0,5}\n(?=\s*\n)",
    re.IGNORECASE,
)
_MARGIN = 40_000  # the longest header or licence is about half of this


def without_wrapper(text: str) -> str:
    head, tail = text[:_MARGIN], text[-_MARGIN:]
    if "gutenberg" not in head.lower() and "gutenberg" not in tail.lower():
        return text
    end = _END.search(text, max(0, len(text) - _MARGIN))
    stop = end.start() if end else len(text)
    limit = min(stop, _MARGIN)
    start = _START.search(text, 0, limit) or _SMALL_PRINT_END.search(text, 0, limit)
    if start:
        return _CREDIT.sub("", text[start.end() : stop]).strip()
    return text[:stop].strip() if end else text
