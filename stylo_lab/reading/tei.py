"""TEI: what is spoken or narrated in the body. The groups of elements follow the Guidelines' model classes."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import regex
from lxml import etree

from ..core.checks import Refusal
from ..core.hyphens import TYPESET_BREAK
from .decoding import decode
from .document import CLOSE, FIELD, JOIN, LINE, OPEN, PARAGRAPH, Document, NoText, divided, laid_out
from .tei_divisions import TEMPLATES, read_mark, set_interludes_apart
from .tei_editorial import DAMAGE, choose_readings
from .tei_header import header_of
from .xml_parsing import local_name, parse_xml, remove

_XINCLUDE = "{http://www.w3.org/2001/XInclude}"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PAGE, _TIGHT = "\ufdd7", "\ufdd8"
_MOST_INCLUDES = 10_000
_SHARE_OF_ONE_FORM = 0.8  # with less of either, the form is mixed
Fetch = Callable[
    [str, str], tuple[str, bytes]
]  # from an address and the file that holds it, to a file and its bytes

# What `keep=` brings back.
KEEPABLE = {
    "speaker": "speaker castList",
    "stage": "stage camera caption move sound tech view set",  # model.stageLike
    "head": "head trailer byline docAuthor docDate label[not(parent::t:list)]",
    "note": "note noteGrp",
}
_NEVER = (
    "teiHeader front back standOff facsimile"
    " witDetail wit rdg listWit listApp"  # the apparatus
    " del[not(ancestor::t:restore)] surplus am metamark fw rt"  # on the page, but not to be read
    " figDesc desc index binaryObject graphic media formula notatedMusic"
    " alt altGrp certainty fLib fs fvLib interp interpGrp join joinGrp link linkGrp listTranspose precision"
    " respons span spanGrp substJoin timeline"  # model.global.meta
    " incident kinesic vocal"  # described, not spoken
    " listBibl listEvent listNym listOrg listPerson listPlace listRelation msDesc biblFull biblStruct"
    " cit/t:bibl epigraph/t:bibl"
)
_PARAGRAPHS = (
    "ab annotationBlock lg p sp spGrp u"  # model.divPart
    " argument byline dateline docAuthor docDate epigraph meeting salute head opener signed closer postscript trailer"
    " body text floatingText div div0 div1 div2 div3 div4 div5 div6 div7 castList figure list table"
)
_LINES = (
    "l item label row cell addrLine castItem castGroup speaker stage camera caption sound tech view set line"
)
_SPACED = "s space caesura pause role roleDesc actor note milestone[not(@break='no')]"
_STRAY_DAMAGE = regex.compile(rf"(?<![\p{{L}}\p{{M}}]){DAMAGE}+(?![\p{{L}}\p{{M}}])")
_BLOT = regex.compile(r"(?<=\p{L})[●•]+|[●•]+(?=\p{L})")  # EEBO-TCP's sign for a letter that cannot be read


def _template(names: str, before: str = "", after: str = "", *, priority: int, content: bool = True) -> str:
    match = "|".join(f"t:{name}" for name in names.split())
    inner = f"<text>{before}</text>{'<apply-templates/>' * content}<text>{after}</text>"
    return f'<template match="{match}" priority="{priority}">{inner}</template>'


@cache
def _stylesheet(namespace: str | None, keep: frozenset[str], speech_only: bool) -> Any:
    """XSLT walks the tree several times as fast as Python."""
    left_out = " ".join(names for kind, names in KEEPABLE.items() if kind not in keep)
    apart = " ".join(name for name in left_out.split() if not name.startswith("note"))
    tag = "".join(
        f"""<when test="@{name}"><value-of select="translate(@{name}, ' #', '_')"/></when>"""
        for name in ("pos", "upos", "ana", "type")
    )
    inner_speeches = "sp//t:sp" if speech_only else ""
    templates = f"""
        {_template(" ".join([_NEVER, left_out, inner_speeches]), priority=4, content=False)}
        {_template(apart, " ", priority=5, content=False) if apart else ""}
        {_template(_PARAGRAPHS, PARAGRAPH, PARAGRAPH, priority=1)}
        {TEMPLATES * (not speech_only)}
        {_template(_LINES, " ", LINE, priority=2)}
        {_template(_SPACED, " ", " ", priority=1)}
        {_template("lb cb", TYPESET_BREAK, priority=1)}
        {_template("lb[@break='yes'] cb[@break='yes'] pb[@break='yes']", LINE, priority=2)}
        {_template("pb", _PAGE, priority=1)}
        <template match="t:lb[@break='no']|t:cb[@break='no']|t:pb[@break='no']|t:milestone[@break='no']
                |t:lb[@type='inWord']|t:g[@ref='char:EOLhyphen' or @ref='char:EOLunhyphen']" priority="3">
            <text>{JOIN}</text>
        </template>
        <template match="t:w|t:pc" priority="1">
            <variable name="before" select="preceding-sibling::*[1]"/>
            <choose>
                <when test="@join='left' or @join='both' or $before/@join='right' or $before/@join='both'">
                    <text>{_TIGHT}</text>
                </when>
                <when test="self::t:w and not($before/self::t:pc) and not(parent::t:w)"><text> </text></when>
            </choose>
            <if test="@pos or @upos or @ana or @type or @lemma">
                <text>{OPEN}</text><choose>{tag}</choose><text>{FIELD}</text>
                <if test="self::t:w"><value-of select="@lemma"/></if><text>{CLOSE}</text>
            </if>
            <apply-templates/>
        </template>"""
    templates = templates if namespace else re.sub(r"(?<![a-z])t:", "", templates)
    return etree.XSLT(
        etree.fromstring(
            f'<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform" xmlns:t="{namespace or "none"}">'
            f'<output method="text" encoding="utf-8"/>{templates}</stylesheet>'
        ),
        access_control=etree.XSLTAccessControl.DENY_ALL,
    )


def _marked(element: Any, keep: frozenset[str], *, speech_only: bool = False) -> str:
    namespace = etree.QName(element).namespace
    return str(_stylesheet(namespace and re.sub('[<&"]', "", namespace), keep, speech_only)(element))


def _laid_out(marked: str) -> str:
    if _TIGHT in marked:  # a token that is joined to the one before
        marked = "".join(part.rstrip() for part in marked.split(_TIGHT))
    if _PAGE in marked:  # a new page breaks a word only after a hyphen
        marked = regex.sub(rf"{_PAGE}(?<=[-¬\u2010\u2e17\u00ad]\s*.)", TYPESET_BREAK, marked).replace(
            _PAGE, ""
        )
    marked = marked.replace("∣", "")
    if "●" in marked or "•" in marked:
        marked = _BLOT.sub(DAMAGE, marked)
    return laid_out(_STRAY_DAMAGE.sub(" ", marked) if DAMAGE in marked else marked)


def _include(root: Any, shown: str, fetch: Fetch) -> None:
    """Put in the files that the text includes. Those in a header hold no text, and may be missing."""
    pending: list[tuple[Any, tuple[str, ...]]] = [
        (pointer, (shown,)) for pointer in root.iter(f"{_XINCLUDE}include")
    ]
    done = 0
    while pending:
        pointer, chain = pending.pop()
        in_header = any(local_name(outer) in ("teiHeader", "standOff") for outer in pointer.iterancestors())
        try:
            name, data = fetch(pointer.get("href", ""), chain[-1])
        except ValueError:
            if in_header or pointer.find(f"{_XINCLUDE}fallback") is not None:
                continue
            raise
        done += 1
        if name in chain or done > _MOST_INCLUDES:
            raise ValueError(
                f"{shown!r} includes itself by way of {name!r}, or over {_MOST_INCLUDES:,} files."
            )
        if pointer.get("parse") == "text":
            remove(pointer, decode(data, pointer.get("encoding", "utf-8"), name))
            continue
        included = parse_xml(data, name)
        if wanted := pointer.get("xpointer"):
            included = next((element for element in included.iter() if element.get(_ID) == wanted), None)
            if included is None:
                raise ValueError(
                    f"{shown!r} includes the part {wanted!r} of {name!r}, which has no such xml:id."
                )
        pending += [(inner, (*chain, name)) for inner in included.iter(f"{_XINCLUDE}include")]
        included.tail = pointer.tail
        pointer.getparent().replace(pointer, included)


def _bodies(root: Any) -> list[Any]:
    outside = {"teiHeader", "front", "back", "note", "body", "standOff"}
    return [
        body
        for body in root.iter("{*}body")
        if not any(local_name(outer) in outside for outer in body.iterancestors())
    ]


def _read_form(bodies: list[Any]) -> dict[str, str]:
    """Say whether the speeches, or else the whole text, stand in lines of verse or in paragraphs."""
    speeches = [speech for body in bodies for speech in body.iter("{*}sp")]
    if speeches:
        n_verse = sum(speech.find(".//{*}l") is not None for speech in speeches)
        n_prose = sum(
            speech.find(".//{*}l") is None and speech.find(".//{*}p") is not None for speech in speeches
        )
    else:
        n_verse, n_prose = (_count_characters(bodies, tag) for tag in ("l", "p"))
    if not n_verse + n_prose:
        return {}
    verse_share = n_verse / (n_verse + n_prose)
    if verse_share >= _SHARE_OF_ONE_FORM:
        return {"form": "verse"}
    return {"form": "prose" if verse_share <= 1 - _SHARE_OF_ONE_FORM else "mixed"}


def _count_characters(bodies: list[Any], tag: str) -> int:
    elements = (element for body in bodies for element in body.iter(f"{{*}}{tag}"))
    return sum(
        len(etree.tostring(element, method="text", encoding="unicode", with_tail=False))
        for element in elements
    )


def _by_speaker(bodies: list[Any], keep: frozenset[str], shown: str) -> dict[str, str]:
    parts = defaultdict(list)
    for speech in (speech for body in bodies for speech in body.iter("{*}sp")):
        who = speech.get("who", "").split()
        if len(who) == 1:  # a chorus is nobody's own voice
            parts[who[0].lstrip("#")].append(_marked(speech, keep, speech_only=True))
    if not parts:
        raise Refusal(
            f"{shown!r} does not mark who speaks, so it cannot be split by speaker.",
            "Read it without speakers=True.",
            "speakers",
        )
    texts = {speaker: _laid_out("".join(speeches)) for speaker, speeches in parts.items()}
    return {speaker: text for speaker, text in texts.items() if any(map(str.isalpha, text))}


def read_tei(
    data: bytes, shown: str, fetch: Fetch, keep: frozenset[str], *, speakers: bool
) -> list[Document]:
    """Return a document for each text or speaker."""
    root = parse_xml(data, shown)
    is_corpus = local_name(root).startswith("teiCorpus")
    if local_name(root) == "dracorCorpus" or (is_corpus and not _bodies(root)):
        raise NoText("it only lists or describes the corpus")
    if not (local_name(root).upper().startswith("TEI") or _bodies(root)):
        raise NoText("it is XML without a TEI body")
    if _XINCLUDE[1:-1].encode() in data:
        _include(root, shown, fetch)
    members = list(root.iter("{*}TEI", "{*}TEI.2")) if is_corpus else [root]
    inherited = {key: value for key, value in header_of(root).items() if key != "title"} if is_corpus else {}
    documents = []
    for number, member in enumerate(members, 1):
        if not (bodies := _bodies(member)):
            raise ValueError(f"{shown!r} is XML without a TEI <body>. Convert it to TEI or to plain text.")
        name = (member.get(_ID) or member.get("id") or f"text{number:0{len(str(len(members)))}}") * is_corpus
        meta = inherited | header_of(member)
        for body in bodies:
            choose_readings(body)
        meta |= _read_form(bodies)
        if speakers:
            documents += [
                Document(
                    text, "/".join(filter(None, [name, speaker])), meta | {"work": name, "speaker": speaker}
                )
                for speaker, text in _by_speaker(bodies, keep, shown).items()
            ]
        else:
            document = divided(_laid_out("".join(_marked(body, keep) for body in bodies)), read_mark)
            headings = set_interludes_apart(document.headings)
            documents.append(replace(document, name=name, meta=meta, headings=headings))
    return documents
