"""Bytes to text, strictly. A legacy encoding is never guessed."""

import codecs

import webencodings

from ..core.checks import Refusal


class Undecodable(Refusal):
    def __init__(self, name: str, encoding: str, place: str) -> None:
        super().__init__(
            f"{name!r} is not {encoding} text; see {place}. Save it as UTF-8.",
            'Or pass the encoding that it has, such as encoding="windows-1252".',
            "encoding",
        )
        self.place = place


def decode(data: bytes, encoding: str, name: str) -> str:
    """A byte-order mark overrides `encoding`."""
    try:
        codec = webencodings.lookup(encoding) or webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError:
        raise LookupError(f'Unknown encoding {encoding!r}. Try "utf-8" or "windows-1252".') from None
    try:
        text = webencodings.decode(data, codec, errors="strict")[0]
        at = text.find("\0")  # UTF-16 without its mark passes for UTF-8 full of zeros
    except UnicodeError:
        text = webencodings.decode(data, codec, errors="replace")[0]
        at = max(text.find("\ufffd"), 0)
    if at >= 0:
        line, near = text.count("\n", 0, at) + 1, " ".join(text[max(0, at - 20) : at + 20].split())
        raise Undecodable(name, encoding, f"line {line}, near {near!r}")
    return text


def mend_surrogates(text: str) -> str:
    """RTF and JSON write a rare character as two halves. Join them, and mark a half that stands alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
