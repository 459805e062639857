"""Acts, scenes and chapters: found in each format, and split without losing or moving a word."""

import io

import docx
import pandas as pd
import pytest
from files import TEI, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

import stylo_lab as sl
from stylo_lab.core.words import WORD


def read(name, content, **options):
    return sl.read_corpus(zipped({name: content}), **options)


def pieces(corpus):
    return {name.partition("/")[2]: " ".join(WORD.findall(text)) for name, text in corpus.texts.items()}


def div(kind, *inside, n=None):
    return f'<div type="{kind}"' + f' n="{n}"' * (n is not None) + f">{''.join(inside)}</div>"


def tei(*body):
    return TEI.format("<author>Roe</author>", "".join(body))


QUOTED = f"<floatingText><body>{div('scene', '<l>quoted</l>')}</body></floatingText>"
PLAY = tei(
    div(
        "play",
        div("prologue", "<l>hark</l>"),
        div(
            "act", "<head>Actus I</head>", div("scene", "<l>haue one</l>"), div("scene", "<l>two</l>", QUOTED)
        ),
        div(
            "act",
            div("scene", "<l>three</l>", div("song", "<l>la</l>"), n="2.1"),
            div("scene", "<l>four</l>", n="X"),
        ),
        div("epilogue", "<l>clap</l>"),
    )
)
ACTS = tei(div("act", "<l>one</l>"), div("act", "<l>two</l>"))


def test_a_play_gives_its_scenes_in_order_as_pieces_of_one_work():
    scenes = read("roe_play.xml", PLAY, split="scene")
    expected = {"prologue": "hark", "1.1": "haue one", "1.2": "two quoted", "2.1": "three la", "2.10": "four"}
    assert list(pieces(scenes).items()) == [*expected.items(), ("epilogue", "clap")]
    assert scenes.meta[["act", "scene"]].dropna().to_numpy().tolist() == [[1, 1], [1, 2], [2, 1], [2, 10]]
    assert set(sl.check_corpus(scenes).work) == {"roe_play"} and set(scenes.meta.author) == {"Roe"}
    (joined,) = sl.join(scenes, "work").texts.values()
    assert " ".join(joined.split()) == "hark haue one two quoted three la four clap"
    assert "each scene, which gave 6 texts" in sl.methods(scenes)


def test_acts_keep_their_scenes_and_a_heading_goes_with_what_follows():
    acts = read("roe_play.xml", PLAY, split="act")
    assert pieces(acts)["1"] == "haue one two quoted" and "scene" not in acts.meta
    assert pieces(read("roe_play.xml", PLAY, split="scene", keep=["head"]))["1.1"] == "Actus I haue one"
    assert sl.divide(acts.subset("roe_play/2"), "scene").meta.act.tolist() == [2, 2]


def test_divisions_follow_the_words_through_respelling_and_tags():
    respelled = sl.normalize(read("roe_play.xml", PLAY), {"hark": "listen to all this", "haue": "ha"})
    assert list(pieces(sl.divide(respelled, "scene")).values())[:3] == [
        "listen to all this",
        "ha one",
        "two quoted",
    ]
    tagged = tei(
        *(div("chapter", f'<w pos="{tag}" lemma="be">is</w><w pos="X">it</w>') for tag in ("AUX", "VERB"))
    )
    tags = sl.count(read("roe_tags.xml", tagged, split="chapter"), "pos").frame()
    assert tags[["AUX", "VERB", "X"]].to_numpy().tolist() == [[1, 0, 1], [0, 1, 1]]


def test_asking_for_scenes_where_there_are_only_acts_says_so():
    with pytest.raises(ValueError, match="No text marks its scenes: 'roe_acts' has only acts"):
        read("roe_acts.xml", ACTS, split="scene")
    with pytest.warns(UserWarning, match="'roe_acts' has only acts"):
        both = sl.read_corpus(zipped({"roe_acts.xml": ACTS, "roe_play.xml": PLAY}), split="scene")
    assert both.texts["roe_acts/2"] == "two"
    assert "only acts" in sl.check_corpus(both).loc["roe_acts/2", "flags"]
    with pytest.raises(ValueError, match="Did you mean 'scene'"):
        read("roe_play.xml", PLAY, split="scenes")


def word_document():
    document, data = docx.Document(), io.BytesIO()
    for title, text in (("Storm", "one"), ("Calm", "two")):
        document.add_heading(title, 1)
        document.add_paragraph(text)
    document.save(data)
    return data.getvalue()


TITLED = ["Storm one", "Calm two"]
CONTENTS = "Contents\nCHAPTER I. Storm\nCHAPTER II. Calm\n\n"


@pytest.mark.parametrize(
    ("name", "content", "options", "expected"),
    [
        (
            "a.html",
            "<h2>Storm</h2><p>one</p><h2><i>Calm</i></h2>two<h3>Later</h3>",
            {},
            ["Storm one", "Calm two Later"],
        ),
        ("a.html", "<h2>Chapter 1</h2><h2>A</h2>b<h2>Chapter 2</h2>c", {}, ["Chapter A b", "Chapter c"]),
        ("a.md", "## Storm\n\none http://x.org\n\n## Calm\n\ntwo", {}, TITLED),
        ("a.md", "# Sea\n## Storm\none\n## Calm\ntwo", {}, ["Sea Storm one", "Calm two"]),
        ("a.docx", word_document(), {}, TITLED),
        ("a.txt", "I\na\nII.\nb\nL\nc\n III\nd", {}, ["I a", "II b L c", "III d"]),
        ("a.txt", "Storm one xmilestone Calm two", {}, TITLED),
        ("a.txt", "xmilestone\r\nStorm one\r\nxmilestone\r\nCalm two\r\nxmilestone", {}, TITLED),
        ("a.txt", "Storm one\nCalm two", {"divisions": "^(Storm|Calm)"}, TITLED),
        ("a.txt", "Erstes Kapitel\na\nZweites Kapitel.\nb", {}, ["Erstes Kapitel a", "Zweites Kapitel b"]),
        (
            "a.txt",
            "CHAPTER 1\nSee\nChapter 3 of it.\nCHAPTER 2\nb",
            {},
            ["CHAPTER See Chapter of it", "CHAPTER b"],
        ),
        (
            "a.xml",
            tei(
                '<p><milestone unit="chapter" n="4"/>a <milestone unit="page"/>b<milestone unit="chapter"/>c</p>'
            ),
            {},
            ["a b", "c"],
        ),
        (
            "a.xml",
            tei("<div><head>Chapter I</head><p>a</p></div><div><head>Chapter II</head><p>b</p></div>"),
            {},
            ["a", "b"],
        ),
    ],
)
def test_chapters_in_each_format(name, content, options, expected):
    chapters = read(name, content, split="chapter", **options)
    assert list(pieces(chapters).values()) == expected
    assert chapters.meta.chapter.diff().iloc[1] == 1


def test_a_table_of_contents_and_gutenbergs_wrapper_open_no_chapter():
    body = f"{CONTENTS}CHAPTER I. Storm\n{'wind ' * 99}\nCHAPTER II. Calm\n{'sun ' * 99}"
    wrapped = (
        f"*** START OF THE PROJECT GUTENBERG EBOOK ***\n{body}\n*** END OF THE PROJECT GUTENBERG EBOOK ***"
    )
    counts = sl.count(read("a.txt", wrapped, split="chapter")).frame()
    assert counts[["wind", "sun"]].to_numpy().tolist() == [[99, 0], [0, 99]]


def test_a_plain_play_and_a_bad_pattern():
    play = "ACT I.\n\nSCENE I. A hall.\none\nSCENE II.\ntwo\n\nActus Secundus, Scena Prima.\nthree"
    assert list(pieces(read("a.txt", play, split="scene"))) == ["1.1", "1.2", "2.1"]
    with pytest.raises(ValueError, match="backslash"):
        read("a.txt", play, divisions="* * *")
    assert "xmilestone" not in sl.count(sl.Corpus({"a": "one xmilestone two"})).features


_KINDS = st.sampled_from(["act", "scene", "chapter", "song"])
_TREES = st.recursive(
    st.sampled_from(["<l>a b</l>", "<p>c-<lb/>d</p>", "e ", "<p/>", '<milestone unit="scene"/>']),
    lambda inner: st.builds(lambda kind, parts: div(kind, *parts), _KINDS, st.lists(inner, max_size=4)),
    max_leaves=12,
)


@settings(max_examples=60)
@given(st.lists(_TREES, max_size=4))
def test_marking_divisions_changes_no_character_and_splitting_loses_none(parts):
    body = div("scene", "<l>z</l>") + "".join(parts)
    (whole,) = read("a.xml", tei(body)).texts.values()
    unmarked = body.replace("<div", "<ab").replace("</div", "</ab").replace(' unit="scene"', "")
    assert whole == read("a.xml", tei(unmarked)).texts["a"]
    assert "".join(read("a.xml", tei(body), split="scene").texts.values()) == whole


@pytest.mark.parametrize(
    ("name", "content", "kind", "expected"),
    [
        (
            "a.txt",
            "Chapter Nineteen\na\nChapter Twenty-Five\nb\nZwölftes Kapitel\nc",
            "chapter",
            ["19", "25", "12"],
        ),
        (
            "a.txt",
            "PROLOGUE\na\nACT I\n\nACT I\nPROLOGUE.\nb\nEPILOGUE\nc",
            "act",
            ["prologue", "1", "epilogue"],
        ),
        (
            "a.txt",
            f"CHAPTER I\n{'a ' * 40}\nCHAPTER II\nb\nVOLUME THE SECOND.\nCHAPTER I\nc",
            "book",
            ["opening", "2"],
        ),
        ("a.txt", "a\nII\nb\nIII\nc\nIV\nd", "chapter", ["2", "3", "4"]),
        ("a.md", "# Book Club\na\n# The Death Scene\nb", "chapter", ["1", "2"]),
        (
            "a.xml",
            tei(div("scene", "<l>a</l>", n="2a"), div("scene", "<l>b</l>", n="2b")),
            "scene",
            ["2", "2-2"],
        ),
    ],
)
def test_divisions_keep_the_numbers_that_the_edition_gives_them(name, content, kind, expected):
    assert list(pieces(read(name, content, split=kind))) == expected


def test_a_column_of_the_users_is_not_overwritten():
    table = pd.DataFrame({"id": ["a"], "chapter": ["mine"], "text": ["CHAPTER 1\na\nCHAPTER 2\nb"]})
    meta = sl.read_corpus(table, split="chapter").meta
    assert meta.chapter.tolist() == [1, 2] and set(meta.source_chapter) == {"mine"}


@pytest.mark.parametrize(
    ("headings", "numbers"),
    [
        (["Chapter 1", "Chapter 2, in which we sail", "Chapter 3"], [1, 2, 3]),
        (["1. Kapitel", "2. Kapitel: Der Sturm", "IV. FEJEZET"], [1, 2, 4]),
        (["CHAPITRE XVI", "CHAPITRE DIX-SEPTIÈME", "CHAPITRE DIX-HUITIÈME"], [16, 17, 18]),
        (
            ["第九回\u3000風雨 山水", "第十回", "\u3000第八十一回 山水", "第一百零二回", "第一二〇回"],
            [9, 10, 81, 102, 120],
        ),
    ],
)
def test_headings_as_editions_print_them(headings, numbers):
    text = "".join(f"{heading}\n\n{'one two ' * 40}\n第四回中既将山水\n\n" for heading in headings)
    assert read("a.txt", text, split="chapter").meta.chapter.tolist() == numbers


@pytest.mark.parametrize(
    "heads",
    [
        ["Vorspiel", "Erster Aufzug", "Zweiter Aufzug"],
        ["ACTE PREMIER", "PREMIER INTERMÈDE", "ACTE II"],
        ["Loa", "Jornada primera", "Jornada segunda"],
    ],
)
def test_an_interlude_takes_no_acts_number(heads):
    words = ["one", "two", "three"]
    acts = [
        div("act", f"<head>{head}</head><l>{word}</l>", n=n)
        for n, (head, word) in enumerate(zip(heads, words), 1)
    ]
    found = pieces(read("a.xml", tei(*acts), split="act"))
    assert (
        found["2"] == "three" and found["1"] == ("one" if "ACTE" in heads[0] else "two") and len(found) == 3
    )


@pytest.mark.parametrize(
    "labels", [["One", "Two", "Three", "Ten"], list("一二三十"), ["Storm", "Calm", "Wreck", "Home"]]
)
@pytest.mark.parametrize("column", ["chapter", "id"])
def test_pieces_without_digits_keep_their_order(labels, column):
    words = ["north", "east", "south", "west"]
    table = pd.DataFrame({"text": words, "work": "sea", column: labels})
    assert sl.join(sl.read_corpus(table), "work").texts["sea"].split() == words
