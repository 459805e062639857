"""The text that a browser shows of an HTML page, and the prose of Markdown."""

import re

import turbohtml

from .decoding import decode
from .document import DIVISION, LINE, PARAGRAPH, Document, NoText, heading_mark, with_headings

# What the HTML Standard does not render, and what is no part of the running text.
_UNSEEN = (
    "head, title, script, style, noscript, template, datalist, noembed, noframes, iframe, object, video, audio, canvas,"
    " dialog:not([open]), [hidden], nav, select, button, textarea, svg, math, rt, rp,"
    " .pagenum, .pageno"
)
_NOT_THE_AUTHORS = (
    "cover titlepage halftitlepage imprint colophon copyright-page toc loi landmarks "
    "pagebreak noteref footnote footnotes endnote endnotes rearnotes"
)
_AROUND_A_BOOK = ", ".join(
    rf'[epub\:type~="{kind}"], [role="doc-{kind}"]' for kind in _NOT_THE_AUTHORS.split()
)
_HIDDEN_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_BLOCKS = set(
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu ol p plaintext pre search section "
    "summary table td th tr ul xmp".split()
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BREAKS = re.compile(f"[{LINE}{PARAGRAPH}]")
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""")
_EMPTY_IN_XHTML = re.compile(rb"<(title|script|style|textarea|iframe|span|a|div)\b([^<>]*)/>")
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[^\s<>\ufdd0-\ufdef]*[^\s<>.,;:!?)\ufdd0-\ufdef]")


def _visible(page: turbohtml.Document, unseen: str) -> str:
    """With marks for its lines and headings."""
    for element in page.select(unseen):
        element.extract()
    parts: list[str] = []
    pending: list = [(page, False)]
    while pending:  # no recursion: unclosed tags nest thousands deep
        node, keeps_lines = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif isinstance(node, tuple):  # a heading has ended
            level, first = node
            parts[first] = (
                heading_mark(level, _BREAKS.sub(" ", "".join(parts[first : first + 50])[:200])) or PARAGRAPH
            )
        elif isinstance(node, turbohtml.Text):
            data = node.data.replace(DIVISION, "")
            parts.append(data.replace("\n", LINE) if keeps_lines else data)
        elif isinstance(node, turbohtml.Element | turbohtml.Document):
            tag = getattr(node, "tag", "")
            if isinstance(node, turbohtml.Element) and _HIDDEN_STYLE.search(
                str(node.attrs.get("style") or "")
            ):
                continue
            gap = PARAGRAPH if tag in _BLOCKS else ""
            parts.append(LINE if tag == "br" else gap)
            pending.append((gap, False))
            if tag in _LEVELS:
                pending.append(((_LEVELS[tag], len(parts) - 1), False))
            pending += [(child, keeps_lines or tag == "pre") for child in reversed(node.children)]
    return "".join(parts)


def mark_up_html(data: bytes, encoding: str, shown: str, *, keep_gutenberg: bool) -> str:
    """Return a page's text with its marks. `encoding` is for a page that declares none."""
    data = _EMPTY_IN_XHTML.sub(rb"<\1\2></\1>", data)
    page = turbohtml.parse(data, positions=False)
    if page.encoding_confidence != "certain":
        declared = _XML_ENCODING.match(data)
        page = turbohtml.parse(
            decode(data, declared[1].decode() if declared else encoding, shown), positions=False
        )
    unseen = f"{_UNSEEN}, {_AROUND_A_BOOK}"
    return _visible(page, unseen if keep_gutenberg else f"{unseen}, .pg-boilerplate")


def read_html(data: bytes, encoding: str, shown: str, *, keep_gutenberg: bool) -> Document:
    document = with_headings(mark_up_html(data, encoding, shown, keep_gutenberg=keep_gutenberg))
    if not document.text and (b"epub:type" in data or b'role="doc-' in data):
        raise NoText("it is a book's title page, contents or colophon")
    return document


def read_markdown(text: str) -> Document:
    """Without front matter, code, footnotes, pictures, and the addresses of links."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    markup = (
        parser.use(front_matter_plugin)
        .use(footnote_plugin)
        .render(re.sub(r"(?s)\A\+\+\+\n.*?\n\+\+\+\n", "", text))
    )
    unseen = f"{_UNSEEN}, code, .footnotes, .footnote-ref"
    return with_headings(
        _ADDRESS.sub("", _visible(turbohtml.parse(markup.replace("<br />\n", "<br />")), unseen))
    )
