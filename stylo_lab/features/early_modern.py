"""English printed from about 1500 to 1700, brought to the spelling of the nineteenth century.

A modern word stays as it is. Any other becomes the modern word that it differs from only by a printer's
conventions, and is left alone when in doubt. Grammar is the author's: hath, doth, ye and contractions stay.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from ..core.files import find_bundled

LEXICON = "english_words.tsv"


def _read_forms(table: str) -> dict[str, str]:
    """Map each form to the first of its row. A comma or a line end closes a row."""
    rows = [row.split() for row in re.split("[,\n]", table)]
    return {form: row[0] for row in rows for form in row}


# Old forms that the lexicon takes for modern, and those that differ by more than a convention. An old form
# that is also a modern word belongs here only if old texts hardly ever mean that word (doe, but not don).
_WORDS = _read_forms("""
    be bee, we wee, do doe, go goe, so soe, no noe, lo loe, he hee, she shee, me mee, ye yee, up vp, us vs
    been bin beene, her hir, again agen, only onely onelie, show shew shewe, shows shewes shews, all al
    showed shewed shew'd, shown shewn shewne, lie lye, lies lyes, their thir, here heere heer, there ther
    where wher, whom whome, mistress mistris mistresse mistres, master maister, masters maisters, will wil
    devil diuell divell diuel divel, devils diuels divels diuells, blood bloud, young yong, money mony
    honour honor, favour favor, prithee prethee prethe prythee preethee pre'thee, murder murther, gone gon
    burden burthen, choose chuse, door dore, doors dores, hither hether, hour hower, hours howers, suit sute
    would woud, should shold shoud, soldier souldier souldiour, soldiers souldiers souldiours, shoe shooe
    duchess dutchesse dutchess dutches, fair faire, arms armes, princess princesse, queen queene, main maine
    burn burne, child childe, mass masse, green greene, move moue, lock locke, full ful, stern sterne
    brown browne, affair affaire, how howe, rich riche, mere meere meer, else els, sense sence, taste tast
    chaste chast, council councell councel, reign raigne, sovereign soueraigne soveraigne, scholar scholler
    upon vppon uppon, undo vndoe undoe, ago agoe, shoes shooes, country countrey, little litle, things thinges
    judgment iudgement judgement, called cald calde, killed kild, played playd, stayed stayd, loud lowd lowde
    amazed amas'd amasd amasde, aid ayde, beggar begger, beggars beggers, win winne, aim ayme, boil boile
    year yere, which wich, sold sould, fold fould, pity pittie
    does do's doe's, dost do'st doo'st, didst did'st, hadst had'st, canst can'st, whilst whil'st
    wouldst would'st, shouldst should'st, couldst could'st
""")
# The spellings of one contraction. Two contractions of the same words (y'are, you're) tell authors apart.
_CONTRACTIONS = _read_forms("""
    i'll ile yle i'le i'l il'e, you'll youle you'le you'l youl, we'll weele wee'le wee'l we'l we'le
    he'll hee'le hee'l he'l he'le, she'll sheele shee'le shee'l she'l she'le, they'll theyle they'le they'l
    who'll who'le who'l, i'd ide i'de, i'm i'me ime im'e, i've i'ue, you're you'r your'e, they're they'r
    we're wee're, th'art thart tha'rt, thou'rt thourt, he's hees hes, she's shees shes, that's thats
    what's whats, there's theres thers, here's heres heers heeres, where's wheres, who's whos, em e'm
    on't ont, in't int, is't ist, to't too't, do't doo't doot, i'th ith it'h, a'th ath, to'th toth tot'h
    by'th byth, i'faith yfaith ifaith y'faith, ne'er ne're ne'r n'ere ner'e n'er, e'er e'r, ta'en tane ta'ne
    o'er o're o'r or'e, e'en eene ee'n e'ne ee'ne
""")
# These may stand for more than one word (heele for heel and he'll), or look like a past tense and are none.
_DOUBTFUL = _read_forms("""
    heele, yele, fil'd, fil'de, shel, deere, weere, waine, eyne, theyre, ille, wil't, shal't, dy'd, dy'de
    wo'd, wou'd, co'd, cou'd, sho'd, shou'd, sli'd, trest
""")
_LISTED = _WORDS | _CONTRACTIONS | _DOUBTFUL

# Phrases are replaced before words are respelled, so they need their old forms too.
_SELVES = {
    f"{owner} {old}": _WORDS.get(owner, owner) + new
    for owner in ("my", "thy", "your", "our", "him", "her", "hir", "it", "them")
    for new, olds in (("self", ("self", "selfe")), ("selves", ("selves", "selues")))
    for old in olds
}
_TOMORROWS = {f"to{gap}{old}": "tomorrow" for gap in " -" for old in ("morrow", "morrowe", "morow", "morowe")}
PHRASES = _SELVES | _TOMORROWS | {"&c": "etc", "&": "and"}

# Each leads from an old spelling towards a modern one, never back. The safest come first, and are preferred.
_CONVENTIONS = [
    # The e of a short word such as dane or sine is not silent, and nor is one that softens c or g.
    (r"^(?![^aeiouy]*[aeiouy][^aeiouwxy]es?$)(.+(?:[^aeoucgsv]|ss))e(s?)$", r"\1\2"),  # thinke, ladie
    (r"([bdgmnprt])\1e?(s?)$", r"\1\2"),  # warre
    (r"(?<=..)ll(s?)$", r"l\1"),  # royall
    (r"(?<=[aei])l$", "ll"),  # shal
    (r"(?<=...[nl])es$", "ess"),  # busines
    (r"(?<=...)e(?=(ly|ments?|full?|less?|ness?)$)", ""),  # truely
    (r"(?<=..i)(ck|que)(?=s?$)", "c"),  # musicke
    (r"(?<=[nrl])ck", "k"),  # rancke
    (r"ee(?=[cfuv]|ld)|ei(?=[cfguv]|[ln]d|rc)", "ie"),  # beleeue, feild
    (r"ee(?=r)", "ea"),  # yeere
    (r"oa(?=[kt]e)|oo(?=[uv]|rth)", "o"),  # smoake, prooue
    (r"ea(?=[mnt]e)", "e"),  # extreame
    (r"aun(?=[cdgt])", "an"),  # daunce
    (r"(?<=...)our(?=s?$)", "or"),  # emperour
    (r"(?<=..)t(?=io[nu])", "c"),  # pretious
    (r"^[iy](?=[nm]...)", "e"),  # intreat
    (r"^([uv])e(?=rtu)", r"\1i"),  # vertue
    (r"(?<=per|dis)sw", "su"),  # perswade
    (r"([bcdfgmnprt])\1(?=...|ow|y$|ie$)", r"\1"),  # widdow, comming
]
# For a word that the lexicon lacks.
_USUAL_LETTERS = [
    ("vv", "w"),
    ("^v(?=[^aeiouy']..)", "u"),
    ("(?<=[aeio])u(?=[aeio])|(?<=e)u(?='[nr])", "v"),
    ("^i(?=[aeou]..)", "j"),
    ("(?<=ss)e$", ""),
    ("(?<=..[^aeiou])ie$", "y"),
]

_STROKE = "\u0304"
_CLEAR_LEAD = 20  # how many times as common as its rival a word must be, to be taken for the one meant
_PAST = re.compile(r"([a-z]{2,})'de?|([a-z]{3,}[^aeiou'])de?|([a-z]{2,}(?:[pkx]|[cs]h|(?<!ea)s))t")
_TAKES_WOULD = {"he", "she", "we", "ye", "you", "thou", "they", "who", "it", "that", "there", "what", "how"}
_ELIDED_EN = re.compile(r"([a-z]{3,})'(ns?)")
_WITH_CLITIC_AFTER = re.compile(r"(.+)'(s|t|st|d|ld|ll|th|the|em|hem)")
_WITH_CLITIC_BEFORE = re.compile(r"(th|t|y|yo|i|o|d|h|ha)'([^']{3,})")


def _merge_letters(words: str) -> str:
    """Write alike the letters that printers exchanged: u and v, i and j and y, vv and w."""
    words = re.sub("vv|uu(?=[aeio])", "w", words)
    words = re.sub(r"j|\By|\by(?![aeiou])", "i", words)
    return words.replace("v", "u")


@cache
def _load_uses() -> dict[str, int]:
    """Return how often the bundled novels use each modern word, the commonest first."""
    cells = (find_bundled("data") / LEXICON).read_text("utf-8").split()
    return dict(zip(cells[::2], map(int, cells[1::2])))


@cache
def _index_by_merged_letters() -> dict[str, str]:
    # The novels quote French, and foy is no spelling of foi.
    words = [word for word in _load_uses() if not word.endswith(("i", "ais", "ois"))]
    rarest_first = words[::-1]  # so that the commonest is written last, and stays
    return dict(zip(_merge_letters(" ".join(rarest_first)).split(), rarest_first))


def _look_up(word: str) -> str | None:
    """Return the commonest modern word that differs at most by exchanged letters."""
    found = word if word in _LISTED else _index_by_merged_letters().get(_merge_letters(word))
    return _LISTED.get(found, found) if found else None


def _is_outnumbered(word: str, rival: str) -> bool:
    uses = _load_uses()
    return uses.get(rival, 0) >= _CLEAR_LEAD * uses[word]


def _undo_conventions(word: str) -> str | None:
    """Return the modern word that the safest conventions lead to."""
    if word in _LISTED or word in _load_uses() or len(word) < 3:
        return _LISTED.get(word, word)
    readings = [word]
    for old, new in _CONVENTIONS:
        changed = [re.sub(old, new, reading) for reading in readings]
        readings = list(dict.fromkeys(readings + changed))
    matches = [_look_up(reading) for reading in readings if len(reading) >= 3]
    words = [match for match in matches if match in _load_uses()]
    for found in words:
        # The lexicon has names and foreign words too, so that manne would be Mann before it was man.
        if not any(_is_outnumbered(found, rival) for rival in words):
            return found
    return None


def _choose_clear_reading(readings: Iterable[str]) -> str | None:
    """Return the modern word that the readings lead to, unless it has a rival (robed and robbed)."""
    uses = _load_uses()
    found = {_undo_conventions(reading) for reading in readings}
    ranked = sorted((word for word in found if word in uses), key=uses.__getitem__, reverse=True)
    if len(ranked) > 1 and not _is_outnumbered(ranked[1], ranked[0]):
        return None
    return ranked[0] if ranked else None


def _expand_strokes(word: str) -> list[str]:
    """Return the word with n and with m for each nasal stroke."""
    if _STROKE not in word:
        return [word]
    return [reading for nasal in "nm" for reading in _expand_strokes(word.replace(_STROKE, nasal, 1))]


def _fill_strokes(word: str) -> str | None:
    if word.count(_STROKE) > 3:  # each doubles the readings, and no English word has so many
        return None
    found = _choose_clear_reading(_expand_strokes(word))
    # Some transcriptions have stray strokes, and havē is then no haven.
    return None if found and _is_outnumbered(found, word.replace(_STROKE, "")) else found


def _fill_ending(word: str) -> str | None:
    """Restore the silent e of -ed and -en, as in lou'd, turnd, lookt and giu'n."""
    if parts := _ELIDED_EN.fullmatch(word):
        return _look_up(f"{parts[1]}e{parts[2]}")
    if parts := _PAST.fullmatch(word):
        stem = parts[1] or parts[2] or parts[3]
        if _look_up(stem) not in _TAKES_WOULD:
            return _choose_clear_reading([stem + "ed", stem + stem[-1] + "ed"])
    return None


def _respell_host(host: str) -> str:
    """Respell the word that a clitic leans on. It may have lost its e, as in lou'st."""
    if host.endswith(("u", "v")) and host not in _load_uses():
        whole = _undo_conventions(host + "e") or ""
        return whole[:-1] if whole.endswith("ve") else host
    modern = respell(host)
    return host if "'" in modern else modern


def _find_modern(word: str) -> str | None:
    if word in _LISTED:
        return _LISTED[word]
    if _STROKE in word:
        return _fill_strokes(word)
    if "'" not in word:
        return _undo_conventions(word) or _fill_ending(word)
    if found := _fill_ending(word):
        return found
    if parts := _WITH_CLITIC_AFTER.fullmatch(word):
        contraction = f"{_respell_host(parts[1])}'{parts[2]}"
    elif parts := _WITH_CLITIC_BEFORE.fullmatch(word):
        contraction = f"{parts[1]}'{respell(parts[2])}"
    else:
        return None
    return contraction if contraction == word else respell(contraction)  # it may now be a listed form


def _strip_accents(word: str) -> str:
    """Lower the case, and take off every mark but the nasal stroke, which a tilde over a vowel is too."""
    plain = unicodedata.normalize("NFD", word.lower())
    plain = plain.replace("æ", "ae").replace("œ", "oe")
    plain = re.sub("(?<=[aeiouy])\u0303", _STROKE, plain)
    return re.sub("[\u0300-\u0303\u0305-\u036f]", "", plain)


def respell(word: str) -> str:
    """Return the modern spelling of a word, in lower case. Respelling the result changes nothing."""
    plain = _strip_accents(word)
    if found := _find_modern(plain):
        return found
    usual = plain
    for old, new in _USUAL_LETTERS:
        usual = re.sub(old, new, usual)
    return unicodedata.normalize("NFC", plain) if usual == plain else respell(usual)
