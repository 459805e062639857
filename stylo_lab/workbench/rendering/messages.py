"""The package's messages for someone who sees controls and no code.

A message gives its cause in plain words, and any Python in a sentence or a bracket of its own. Here that
sentence gives way to the control or the page that does the same.
"""

import re

_READING = "under “How the texts are read” on the page “Your texts”"
_ADVICE = {
    "encoding=": f"Or choose their encoding {_READING}.",
    "zip_encoding=": f"Choose the alphabet of the zip {_READING}, or unpack it and choose the folder.",
    "skip_unreadable=": f"To read the rest, tick “skip unreadable files” {_READING}.",
    "text_column=": f"Name the text column {_READING}.",
    "divisions=": f"Say how its headings begin {_READING}.",
    "names=": f"Give a pattern for the names {_READING}.",
    "author_from=": f"You can change that {_READING}.",
    "speakers=": f"Untick “split by speaker” {_READING}.",
    "sl.normalize": f"Choose a spelling {_READING}.",
    "sl.check_corpus": "The page “Your texts” shows each text's author and work, and lets you correct them.",
    "sl.likelihood_ratio": "For one suspect, open the page “Did this person write it?”.",
    "copy_of column": "If they are no copies, say so on the page “Your texts”.",
    "drop_short=": "Choose smaller samples.",
    "unit=": "Choose “characters” as the unit, under “More features”.",
    "scaling=": "Choose another scaling.",
}
_PYTHON = re.compile(r"\bsl\.[a-z_]+|\b[a-z_]{2,}=(?=[^\s=]*[\s.,)]|$)|\bcopy_of column")
_BRACKET = re.compile(r" \([^()]*\)")
_STRIP = re.compile(
    r""" \(if they are not the author's, pass strip=('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")\)"""
)
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?])( +|\n)(?=[A-Z“]|sl\.)")
_QUOTED_NAME = re.compile(r"'[^' ][^']*'")


def _find_python(sentence: str) -> list[str]:
    return _PYTHON.findall(_QUOTED_NAME.sub("", sentence))  # a file's name may look like an option


def reword_for_page(message: str) -> str:
    message = re.sub(r"\bn_mfw=?", "nMFW ", message).replace("nMFW  ", "nMFW ")
    message = re.sub(r"nMFW ([.,])", r"nMFW\1", message)
    message = _STRIP.sub("", message)
    message = _BRACKET.sub(lambda bracket: "" if _find_python(bracket[0]) else bracket[0], message)
    pieces = _BETWEEN_SENTENCES.split(message)
    reworded = ""
    for gap, sentence in zip(["", *pieces[1::2]], pieces[::2]):
        names = _find_python(sentence)
        if names and reworded:
            sentence = next((_ADVICE[name] for name in names if name in _ADVICE), "")
        if sentence not in reworded:
            reworded += gap + sentence
    return reworded


def describe_error(error: BaseException) -> str:
    """Say on a page why there is no answer."""
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted. Move a control to try again."
    if isinstance(error, PermissionError):
        return f"{error.filename2 or error.filename or 'The file'} is in use or protected. Close it, and try again."
    if isinstance(error, ValueError | OSError | MemoryError):
        return reword_for_page(str(error)) or "There is not enough memory for this."
    return f"This could not be computed ({type(error).__name__}: {error})."
