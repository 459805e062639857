"""Bytes to text, strictly. A legacy encoding is never guessed."""

import codecs

import webencodings


class Undecodable(ValueError):
    pass


def decode(data: bytes, encoding: str, name: str) -> str:
    """A byte-order mark overrides `encoding`."""
    try:
        codec = webencodings.lookup(encoding) or webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError:
        raise LookupError(f'Unknown encoding {encoding!r}. Try "utf-8" or "windows-1252".') from None
    try:
        text = webencodings.decode(data, codec, errors="strict")[0]
    except UnicodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 without its mark passes for UTF-8 full of zeros
        raise Undecodable(
            f"{name!r} is not {encoding} text. Save it as UTF-8, or pass the encoding that it has, "
            'such as encoding="windows-1252".'
        )
    return text
