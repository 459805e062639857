"""English printed from about 1500 to 1700, brought to the spelling of the nineteenth century.

A common modern word stays as it is. Any other takes the likeliest modern word that it differs from only by
a printer's conventions. Grammar is the author's: hath, doth, thou, ye and 'em stay, and so do contractions.
"""

import math
import re
import unicodedata
from functools import cache

from ..core.files import find_bundled

LEXICON = "english_words.tsv"


def _table(pairs: str) -> dict[str, str]:
    """From lines of a modern form and its old ones."""
    rows = [row.split() for row in pairs.replace("\n", ",").split(",") if row.strip()]
    return {old: new for new, *olds in rows for old in olds}


# What rules cannot settle: old forms that are other words today, and those that differ by more than a convention.
_LISTED = _table("""
    be bee, we wee, do doe, go goe, so soe, no noe, lo loe, by bye, he hee, she shee, me mee, ye yee
    been bin beene bene, her hir, again agen againe agayne, only onely, show shew, shows shewes shews
    showed shewed shew'd, shown shewn shewne, sun sunne, son sonne, die dye, dies dyes, lie lye, lies lyes
    their theyr thir, oh o ô, ay aye, dear deere deare, here heere, hear heare, there ther, where wher
    friend freind, mistress mistris mistresse, master maister, masters maisters, devil diuell divell diuel
    devils diuels divels diuells, blood bloud, young yong, money mony, honour honor, favour fauor favor
    prithee prethee prethe prythee preethee pre'thee, murder murther, burden burthen, gone gon, done don
    choose chuse, door dore, doors dores, hither hether, hour hower, hours howers, suit sute
    would wold woud wou'd, should shold shoud shou'd, could cou'd, though tho, through thorow
    soldier souldier souldiour, soldiers souldiers souldiours, duchess dutchesse, madam madame
    i'll ile i'le i'l ille, you'll youle you'le you'l youl, we'll weele wee'le wee'll wee'l we'l weel we'le
    he'll hee'le hee'l hee'll he'l, she'll sheele shee'le shee'l shee'll she'l, they'll theyle they'le they'l
    i'd ide i'de, i'm i'me ime, i've i'ue, you're y'are yare your'e, thou'rt th'art thart thourt
    he's hee's hees hes, she's shee's shees shes, that's thats, what's whats, there's theres ther's thers
    here's heres heere's heeres her's, where's wheres wher's, let's lets, who's whos
    only onelie, on't ont, in't int, to't too't toot, is't ist, do't doo't doot, was't wa'st
    i'th ith i'the, o'th oth o'the a'th ath, i'faith yfaith ifaith y'faith, ne'er nere ne're neu'r nev'r
    e'er e're eu'r, o'er ore o're, e'en eene ee'n eu'n ev'n, ta'en tane ta'ne tain, has ha's, does do's doe's dos
    dost do'st doest, em e'm hem
""")
_KEPT = {*_LISTED.values(), "mans", "mens"}

_SELVES = {
    f"{owner} {old}": owner + new
    for owner in ("my", "thy", "your", "our", "him", "her", "it", "them")
    for new, olds in (("self", ("self", "selfe")), ("selves", ("selves", "selues")))
    for old in olds
}
PHRASES = _SELVES | {"&c": "etc", "&": "and", "to morrow": "tomorrow", "to-morrow": "tomorrow"}

# Each level adds conventions to the one before, and says how much less likely a match by it is.
_LEVELS = [
    (1, [("vv|uu(?=[aeio])", "w"), ("v", "u"), ("j", "i")]),
    (3, [(r"\By|\by(?![aeiou])", "i"), (r"(?<=\w\w)ie\b", "i")]),
    (10, [(r"([^aeiou\s])\1", r"\1"), (r"(?<=\w\wi)(?:ck|que)\b", "c"), ("(?<=[nrl])ck", "k")]),
    (10, [("aun", "an"), (r"our(?=\w{0,4}\b)", "or"), ("tch", "ch")]),
    (100, [(r"ei\b", "i"), ("ie|ei|ea|ee", "e"), ("oo|oa", "o"), ("ow", "ou"), ("ai(?=gn)", "e"), ("dg", "g")]),
    (100, [("z", "s"), ("[cst](?=io)|c(?=[ei])", "s")]),
    (300, [(r"\bi(?=[nm])", "e"), (r"(?<=\w\w\w[^aeiou\s])re\b", "er")]),
    (300, [(r"(?<=\w\w\w)[ao]r\b", "er"), ("sw", "su"), (r"\bue(?=r)", "ui")]),
]  # fmt: skip
_COMMON_FROM = 40  # uses in 12 million words; a rarer form may come from an old text that a novel quotes
_OWN_FORM_WEIGHT = 20
_CONTRACTION = re.compile(
    r"(th|t|y|i|o|d|h|it|how|all|you|thou|they|s?hee?|wee?|who)'(.+)|(.+)'(em|th|ll|le)|(.*[^pkshfcx])'(t)"
)


def _skeletons(words: str) -> list[str]:
    found = []
    for _, conventions in _LEVELS:
        for old, new in conventions:
            words = re.sub(old, new, words)
        found.append(words)
    return found


@cache
def _modern() -> tuple[dict[str, int], list[dict[str, str]]]:
    """The uses of each modern word, and at each level the commonest word for a skeleton."""
    rows = (find_bundled("data") / LEXICON).read_text("utf-8").split()
    uses = dict(zip(rows[::2], map(int, rows[1::2])))
    rarest_first = list(reversed(uses))
    return uses, [dict(zip(level.split(), rarest_first)) for level in _skeletons(" ".join(rarest_first))]


def _readings(word: str) -> dict[str, int]:
    """The word with its silent letters left out and its elisions filled in, each with how unlikely that is."""
    if "\u0304" in word:  # a stroke over a vowel stands for n or m
        return {reading: 1 for nasal in "nm" for reading in _readings(word.replace("\u0304", nasal))}
    if "'" in word:
        past = re.sub(r"[iye]?'de?$|'t$", lambda end: "ied" if end[0][0] in "iy" else "ed", word)
        return {word.replace("'", ""): 30, word.replace("'", "e"): 3, past.replace("'", "e"): 1}
    silent = re.sub(r"(?<=..)(?<!e)e(s?)$", r"\1", word)
    past = re.sub(r"(?<=..[^aeiou])de?$|(?<=..[pkshx])t$", "ed", word)
    return {
        word + "e": 100,
        past: 30,
        re.sub("e(?=(ly|ments?|ful+|less?|ness?)$)", "", silent): 3,
        word: 30 if re.search(r"(.)\1es?$", word) else 1,  # the e after a doubled letter is silent
        silent: 1,
    }


def _looked_up(word: str) -> str | None:
    uses, commonest = _modern()
    if len(word) < 3 and word not in ("vp", "vs", "al") or uses.get(word, 0) >= _COMMON_FROM:
        return word
    likelihood = {word: float(_OWN_FORM_WEIGHT * uses[word])} if word in uses else {}
    readings = _readings(word)
    for (cost, _), table, skeletons in zip(_LEVELS, commonest, _skeletons(" ".join(readings))):
        for skeleton, unlikely in zip(skeletons.split(), readings.values()):
            if found := table.get(skeleton):
                # The logarithm keeps a very common word from drawing in all that resembles it.
                weight = min(uses[found], 100 * math.log(uses[found] + 1)) / cost / unlikely
                likelihood[found] = max(likelihood.get(found, 0), weight)
    best = max(likelihood, key=likelihood.__getitem__, default=None)
    return None if best is None else _LISTED.get(best, best)


def respell(word: str) -> str:
    plain = unicodedata.normalize("NFD", word.lower()).replace("æ", "ae").replace("œ", "oe")
    plain = re.sub("[\u0300-\u0303\u0305-\u036f]", "", plain)
    if plain in _LISTED or plain in _KEPT:
        return _LISTED.get(plain, plain)
    if parts := _CONTRACTION.fullmatch(plain):
        endings = {"le": "ll", "l": "ll", "de": "d"}
        return "'".join(
            endings.get(part, part) if len(part) < 3 else respell(part)
            for part in filter(None, parts.groups())
        )
    if plain.endswith("'s"):  # few printers mark a possessive
        return respell(plain[:-2] + "s")
    if found := _looked_up(plain):
        return found
    if plain.endswith("s") and (found := _looked_up(plain[:-1])) and len(found) > 2:
        return found + "s"
    # A word that later English lacks is still given the usual letters.
    plain = unicodedata.normalize("NFC", plain).replace("vv", "w")
    for old, new in (
        ("^v(?=[^aeiouy])", "u"),
        ("(?<=[aeio])u(?=[aeio])", "v"),
        ("^i(?=[aeou])", "j"),
        ("'d$", "ed"),
        ("(?<=ss)e$", ""),
        ("(?<=...)ie$", "y"),
    ):
        plain = re.sub(old, new, plain)
    return plain
