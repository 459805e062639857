"""What is not the author's is flagged with an example, and goes in one step."""

import re

import pytest
import synthetic
from files import folder, zipped
from hypothesis import given
from hypothesis import strategies as st

import stylo_lab as sl

pytestmark = pytest.mark.filterwarnings("ignore:.*check_corpus")
WORDS = synthetic.corpus(words=3000).texts["a00_w00"].split()
LINES = [" ".join(WORDS[start : start + 10]) for start in range(0, len(WORDS), 10)]


def insert_every(step, make):
    return [
        f"{make(number // step + 1)}\n{line}" if number % step == 0 else line
        for number, line in enumerate(LINES)
    ]


def label(form):
    return [form.format(number, line) for number, line in enumerate(LINES, 1)]


@pytest.mark.parametrize(
    ("lines", "example"),
    [
        ([f"<roe. ep. 1.{number}>\t{line}" for number, line in enumerate(LINES, 1)], "<roe. ep. 1.1>"),
        ([f"Gen 1:{number} {line}" for number, line in enumerate(LINES, 1)], "Gen 1:1"),
        (
            [*(f"#META# {key} :: x y" for key in ("Title", "Author", "Year", "Editor", "Place")), *LINES],
            "#META# Title",
        ),
        (insert_every(14, lambda page: f"PageV01P{page:03}"), "PageV01P001"),
        (
            [f"3/4/19, 10:{number % 60:02} - Ann Roe: {line}" for number, line in enumerate(LINES)],
            "10:00 - Ann Roe:",
        ),
        (
            [f"[04.03.19, 10:02:{number % 60:02}] Ann Roe: {line}" for number, line in enumerate(LINES)],
            "Ann Roe",
        ),
        ([f"{'Ann' if number % 2 else 'Bob Doe'}: {line}" for number, line in enumerate(LINES)], "Bob Doe:"),
        (insert_every(20, lambda page: f"THE HISTORY OF ROE {page}"), "THE HISTORY OF ROE"),
        (insert_every(14, lambda page: f"--- Page {page} of 30 ---"), "--- Page 1 of 30 ---"),
        (insert_every(14, lambda page: f"|fol. {page // 2 + 1}{'rv'[page % 2]}|"), "|fol. 1v|"),
        (label("Song of Solomon 1:{0} {1}"), "Song of Solomon 1:1"),
        (label("Hom. Il. 1.{0} {1}"), "Hom. Il. 1.1"),
        (label("{1} (p. {0})"), "(p. 1)"),
        (label("{1} TLN {0}"), "TLN 1"),
        (label("{1} // Mbh_1.{0} //"), "Mbh_1.1"),
        (label("{1} // Mbh_1,3.{0} //"), "Mbh_1,3.1"),
        (label("T01n0001_p0001a{0:03} {1}"), "T01n0001_p0001a001"),
        (label("\\v {0} {1}"), "\\v 1"),
        (label("*CHI:\t{1}"), "*CHI:"),
        (label("2019-03-04T10:01:00Z Ann Roe: {1}"), "Ann Roe:"),
        (label("2019-03-04 10:01\tAnn Roe\t{1}: "), "10:01 Ann Roe"),
        (label("Mar 4, 2019, 10:01 AM - Ann Roe: {1}"), "AM - Ann Roe:"),
    ],
)
def test_a_pattern_is_quoted_counted_and_stripped(lines, example):
    files = zipped({"roe_a.txt": "\r\n".join(lines), "doe_b.txt": "\n".join(reversed(LINES))})
    check = sl.check_corpus(sl.read_corpus(files))
    assert example in check["flags"]["roe_a"] and "pattern" not in check["flags"]["doe_b"]
    added = re.findall(r"adds ([\d,]+) words", check["flags"]["roe_a"])
    assert sum(int(number.replace(",", "")) for number in added) == check.words["roe_a"] - len(WORDS)
    stripped = sl.read_corpus(files, strip=check.attrs["patterns"])
    assert re.findall(r"[^\W\d]+", stripped.texts["roe_a"]) == WORDS
    assert sl.check_corpus(stripped).attrs["patterns"] == [] and "without whatever matches" in sl.methods(
        stripped
    )


def test_readings_beside_japanese_characters():
    files = zipped({"a.txt": "山《やま》に登る。" * 30})
    patterns = sl.check_corpus(sl.read_corpus(files)).attrs["patterns"]
    assert sl.read_corpus(files, strip=patterns).texts["a"] == "山に登る。" * 30


def test_a_header_that_opens_most_texts():
    files = zipped(
        {f"roe_{name}.txt": f"Subject: about {name}\n\n" + "\n".join(LINES[:20]) + name for name in "abcd"}
    )
    patterns = sl.check_corpus(sl.read_corpus(files)).attrs["patterns"]
    assert sl.read_corpus(files, strip=patterns).texts["roe_a"].split()[:3] == WORDS[:3]


def test_a_text_with_page_marks_and_no_suffix_is_read(tmp_path):
    lines = [
        "#META# Title :: x",
        *(f"# {line}\nPageV01P{page:03}" for page, line in enumerate(LINES[:21], 1)),
    ]
    folder(tmp_path, {"0001Roe.Book.Shamela01-ara1": "\n".join(lines) + "\n"})
    assert len(sl.read_corpus(tmp_path)) == len(sl.read_corpus(next(tmp_path.iterdir()))) == 1


@given(st.lists(st.sampled_from(["one ", "two ", "[note] ", "[p. 3]"]), min_size=1, max_size=8))
def test_stripping_keeps_the_chapters_in_their_places(parts):
    body = "".join(parts)
    page = "".join(f"<h2>Chapter {number}</h2><p>{body}end</p>" for number in (1, 2, 3))
    chapters = sl.read_corpus(zipped({"a.html": page}), strip=r"\[.*?\]", split="chapter")
    expected = re.sub(r"\[.*?\]", "", body).split() + ["end"]
    assert [text.split()[2:] for text in chapters.texts.values()] == [expected] * 3


def test_a_bad_pattern_is_refused():
    with pytest.raises(ValueError, match="“strip” is not a regular expression"):
        sl.read_corpus(zipped({"a.txt": "word"}), strip="(")


def test_novels_have_no_patterns(corpora):
    assert sl.check_corpus(sl.read_corpus(corpora / "novels-hu.zip")).attrs["patterns"] == []


@pytest.mark.parametrize(
    "lines",
    [
        label("#Reading {1}"),
        label("On May {0} {1}"),
        label("1:12 And he said: {1}"),
        [f"{line} d{2 ** (number % 6)}" for number, line in enumerate(LINES)],
    ],
    ids=["hash tags", "a diary", "verses without a book", "numbers that do not count up"],
)
def test_the_authors_own_words_are_no_pattern(lines):
    assert sl.check_corpus(sl.Corpus({"a": "\n".join(lines)})).attrs["patterns"] == []


@pytest.mark.parametrize("mark", [": ", ".  ", ".\n", " (aside). "])
def test_speakers_go_without_the_words_before_another_colon(mark):
    speeches = [
        f"{'ANN' if number % 2 else 'MR. DOE'}{mark}{line}\n{line}\n{line}"
        for number, line in enumerate(LINES)
    ]
    files = zipped({"a.txt": "\n\n".join([*speeches, "At last both slept: all was still"])})
    text = sl.read_corpus(files, strip=sl.check_corpus(sl.read_corpus(files)).attrs["patterns"]).texts["a"]
    assert not any(name in text for name in ("ANN", "MR", "DOE")) and "At last both slept" in text


def test_page_marks_are_offered_apart_from_other_brackets():
    texts = {"a": "\n".join(label("{1} [p. {0}] [aside]")), "b": "\n".join(label("[exit] {1}"))}
    check = sl.check_corpus(sl.Corpus(texts))
    assert check.attrs["examples"] == ["“[p. 1]” (300 words)", "“[aside]” (600 words)"]
    assert "[exit]" in check["flags"]["b"]


def test_one_marked_text_among_many_is_found():
    texts = {f"a{number:03}": " ".join(WORDS * 2) for number in range(200)}
    texts["a001"] = "\n".join(label("{1} [p. {0}]"))
    assert "[p. 1]" in sl.check_corpus(sl.Corpus(texts))["flags"]["a001"]
