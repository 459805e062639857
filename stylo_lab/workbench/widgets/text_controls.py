"""The controls of the page “Your texts”, each under the name of the option that it sets."""

import re
from dataclasses import replace
from typing import Any

import regex

from ...core.divisions import KINDS
from ...core.words import IDEOGRAPHS, UNSPACED_ALPHABETS
from ...features.normalizing import SPELLINGS
from ..study.texts import CORRECTED_COLUMNS
from .controls import Control, locate_control

_AS_PATTERN = "regular expression: "
_SPACED_LETTER = regex.compile(rf"(?![{IDEOGRAPHS}{UNSPACED_ALPHABETS}])\w")
_ENCODINGS = {
    "UTF-8": "",
    "Windows, Western European": "windows-1252",
    "Windows, Central European": "windows-1250",
    "Windows, Cyrillic": "windows-1251",
    "Windows, Greek": "windows-1253",
    "old Macintosh": "macintosh",
    "UTF-16": "utf-16-le",
}
_ZIP_ENCODINGS = {
    "as it says": "",
    "Western European": "cp850",
    "Central European": "cp852",
    "Cyrillic": "cp866",
}
_TEI_PARTS = {"speaker labels": "speaker", "stage directions": "stage", "headings": "head", "notes": "note"}
_AUTHOR_SOURCES = {
    "whichever fits": "",
    "author first: Roe_Sea": "name",
    "author last: Sea_Roe": "last",
    "by folder: Roe/Sea": "folder",
    "by inner folder": "folder_2",
}


def _list_columns(as_read: Any) -> dict[str, str]:
    return {"(the usual)": ""} | {
        name: name for name in as_read.meta if name not in ("author", "work", "copy_of")
    }


_READING = {
    "spelling": Control(
        "",
        {"as printed": ""} | {name: name for name in SPELLINGS},
        help="Even out the conventions of printers and editors.",
    ),
    "encoding": Control("", _ENCODINGS, help="Change it if letters come out garbled."),
    "numbered": Control(
        "",
        {"pieces, if they run from 1": "", "separate works": "works", "pieces of one work": "pieces"},
        help="What files such as war_1 and war_2 are.",
    ),
    "strip": Control(
        "",
        None,
        "lines",
        "leave out",
        "Words that are not the author's, such as [Laughter], a phrase on a line.",
    ),
    "names": Control("", None, "line", help="A pattern for the file names, such as {author}_{year}_{title}."),
    "split": Control(
        "",
        {"whole files": ""} | {kind: kind for kind in KINDS},
        label="split by",
        help="Make a text of each part.",
    ),
    "divisions": Control("", None, "line", "headings", "How unusual headings begin, such as LETTER."),
    "text_column": Control("", None, "line", help="The column of a spreadsheet that holds the texts."),
    "zip_encoding": Control(
        "", _ZIP_ENCODINGS, label="alphabet of the zip", help="For the file names in an old zip."
    ),
    "keep": Control((), _TEI_PARTS, "several", "keep in TEI", "These are left out unless you choose them."),
    "speakers": Control(
        False, None, "tick", "split by speaker", "Make a text of each character in a TEI play."
    ),
    "skip_unreadable": Control(False, None, "tick", "skip unreadable files", "They are listed in the table."),
    "metadata": Control(
        "", None, "line", "metadata file", "The path of a table about the texts, if it lies elsewhere."
    ),
    "spelling_file": Control("", None, "line", help="The path of a table of your own old and new spellings."),
}
READING = {
    "author_from": Control("", _AUTHOR_SOURCES, label="read names as", help="Where a name has its author.")
}
READING |= {
    f"{name}_column": Control(
        "",
        _list_columns,
        help=f"The column that has the {name}.",
        group="The columns of your sheet",
        is_folded=True,
    )
    for name in ("author", "year", "genre")
}
READING |= {
    name: replace(control, group="How the texts are read", is_folded=True)
    for name, control in _READING.items()
}
PATTERN = Control(
    "",
    label="remove a pattern",
    help="Page marks, labels and the like. To put one back, delete its line under “How the texts are read”.",
)
PASTING = {"title": Control("pasted text", None, "line"), "words": Control("", None, "lines", "text")}


def locate_on_texts_page(option: str) -> str:
    if option in CORRECTED_COLUMNS:
        return f"the column “{option.replace('_', ' ')}” on the page “Your texts”"
    controls = READING | {"pattern": PATTERN}
    return f"{locate_control(option, controls)} on the page “Your texts”" if option in controls else ""


def make_pattern(typed: str, option: str) -> str:
    """Make the regular expression for words as they were typed. It finds no part of a longer word."""
    if typed.startswith(_AS_PATTERN):
        return typed.removeprefix(_AS_PATTERN)
    words = typed.split()
    phrase = r"\s+".join(map(re.escape, words))
    if option == "divisions":
        return f"^{phrase}"
    start = r"\b" if _SPACED_LETTER.match(words[0][0]) else ""
    end = r"\b" if _SPACED_LETTER.match(words[-1][-1]) else ""
    return start + phrase + end


def show_pattern(pattern: str, option: str) -> str:
    """Do the reverse. A pattern from Python, or from the corpus check, is marked as one."""
    bare = pattern.removeprefix("^").removeprefix(r"\b").removesuffix(r"\b")
    typed = re.sub(r"\\(.)", r"\1", bare.replace(r"\s+", " "))
    return typed if typed.strip() and make_pattern(typed, option) == pattern else _AS_PATTERN + pattern
