"""Text with one token on each line: CoNLL-U, and the columns that taggers write."""

import re

from .document import LINE, Document, laid_out, token_mark

_LINES_LOOKED_AT = 200
_STRUCTURE = re.compile(r"<[^\t]*>\s*|#[^\t]*|\s*")  # as <s>, a comment, or a blank line
_NO_LEMMA = ("_", "<unknown>", "<UNKNOWN>", "@card@", "--")


def _token(form: str, tag: str | None, lemma: str | None) -> str:
    return token_mark(None if tag == "_" else tag, form if lemma in _NO_LEMMA else lemma)


def read_conllu(text: str, shown: str) -> Document:
    parts = []
    has_lemmas = bool(re.search(r"(?m)^\d+\t[^\t]*\t(?!_\t)", text))
    contraction = ""
    spelled_until = 0  # the parts of a contraction such as "du" have tags, but no spelling of their own
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            spelled_until = 0
            parts.append(LINE)
            continue
        if line.startswith("#"):
            continue
        fields = line.split("\t")
        if len(fields) < 10 or not re.fullmatch(r"[0-9]+([-.][0-9]+)?", fields[0]):
            raise ValueError(
                f"{shown!r}, line {number}: CoNLL-U has a token number and 9 more fields, with tabs."
            )
        identifier, form, lemma, universal, specific = fields[:5]
        spelled = form if "SpaceAfter=No" in fields[9] else form + " "
        if "-" in identifier:
            spelled_until, contraction = int(identifier.partition("-")[2]), spelled
        elif "." not in identifier:
            parts.append(
                _token(form, specific if universal == "_" else universal, lemma if has_lemmas else None)
            )
            if int(identifier) >= spelled_until:
                parts.append(contraction if int(identifier) == spelled_until else spelled)
    return Document(laid_out("".join(parts)))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.rstrip().split("\t")]


def _sample(text: str) -> list[list[str]]:
    lines = text[:40_000].split("\n")[:_LINES_LOOKED_AT]
    return [_cells(line) for line in lines if not _STRUCTURE.fullmatch(line)]


def has_columns(text: str) -> bool:
    """Whether nearly every line is a word, a tab, and something as short. A play's speeches are longer."""
    rows = _sample(text) if "\t" in text[:40_000] else []
    short = sum(len(row) > 1 and all(cell and " " not in cell for cell in row[:2]) for row in rows)
    return bool(rows) and short >= 0.9 * len(rows)


def read_columns(text: str, shown: str) -> Document:
    rows = _sample(text)
    width = max(map(len, rows))
    if width >= 10 and rows[0][0].isdecimal():
        return read_conllu(text, shown)
    # A lemma begins as its word does, and a tag seldom.
    alike = {
        n: sum(row[0][:2].lower() == row[n][:2].lower() for row in rows if row[n:] and row[0].isalpha())
        for n in range(1, width)
    }
    lemma = max(alike, key=lambda n: (alike[n], n)) if width == 3 or 2 * alike[1] > len(rows) else None
    tag = next((n for n in alike if n != lemma), None)
    if width > 3 or all(row[0].isdecimal() for row in rows):
        raise ValueError(
            f"{shown!r} has {width} columns on a line, like a tagger's output. Keep the word first, and then only "
            "its tag and its lemma; or convert the file to CoNLL-U."
        )
    parts = []
    for line in text.split("\n"):
        if _STRUCTURE.fullmatch(line):
            parts.append(LINE)
        else:
            cells = [*_cells(line), "_", "_"]
            parts.append(
                _token(cells[0], cells[tag] if tag else None, cells[lemma] if lemma else None)
                + cells[0]
                + " "
            )
    return Document(laid_out("".join(parts)))
