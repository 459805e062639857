"""What names say of authors, years and works, and what reading says of its decisions."""

import pandas as pd
import pytest
import synthetic
from files import TEI, zipped

import stylo_lab as sl

pytestmark = pytest.mark.filterwarnings("ignore:.*check_corpus")


def read(*names, **options):
    return sl.read_corpus(
        zipped({f"{name}.txt": f"text {'x' * n}" for n, name in enumerate(names)}), **options
    ).meta


@pytest.mark.parametrize(
    "names",
    [
        ["Roe_gazette_1", "Roe_gazette_4", "Doe_gazette_2", "Doe_gazette_3"],
        ["Roe_gazette_1", "Roe_gazette_2", "Doe_gazette_3", "Doe_gazette_4"],
        ["Roe_Richard_2", "Roe_Richard_3", "roe_psalm_23", "roe_psalm_90"],
        ["Madison/Federalist #10", "Madison/Federalist #14", "Jay/Federalist #2", "Jay/Federalist #3"],
        ["Tom_1", "Tom_2", "Band_1", "Band_2"],
    ],
)
def test_numbers_that_do_not_run_from_one_mark_separate_works(names):
    assert read(*names).work.is_unique


def test_the_rows_of_a_table_are_works_of_their_own():
    table = pd.DataFrame({"text": ["one", "two", "three"], "author": "Roe"})
    assert sl.read_corpus(table).meta.work.is_unique


@pytest.mark.parametrize(
    "names", [("roe_letter_to_doe_1", "roe_letter_to_doe_2"), ("roe/sent/1", "roe/sent/2", "doe/a")]
)
def test_a_run_from_one_is_said_aloud_and_can_be_reversed(names):
    with pytest.warns(UserWarning, match="were taken for pieces of one work.*“numbered” to “works”"):
        assert read(*names).work.nunique() == len(names) - 1
    assert read(*names, numbered="works").work.is_unique


def test_an_explicit_chapter_stands_under_either_option():
    assert read("roe_war_chapter_3", "roe_war_chapter_7", numbered="works").work.nunique() == 1
    assert read("roe_war_2", "roe_war_5", numbered="pieces").work.nunique() == 1


def test_a_lost_answer_names_the_decision():
    texts = synthetic.corpus().texts
    corpus = sl.Corpus({f"{name[:3]}_essay_{int(name[-1]) + 1}": text for name, text in texts.items()})
    asked = sl.Corpus({"new": synthetic.corpus(seed=1).texts["a00_w00"]})
    result = sl.attribute(corpus, asked)
    assert "'a00_essay_1', 'a00_essay_2' were taken for pieces" in " ".join(result.limits.limit)
    with pytest.raises(ValueError, match="were taken for pieces"):
        result.confusion()
    with pytest.raises(ValueError, match="were taken for pieces"):
        sl.score(sl.distances(sl.count(corpus)))


def test_a_year_is_a_year_and_never_an_author():
    assert read("1851_Roe_Sea", "1860_Doe_Sky")[["author", "year"]].to_numpy().tolist() == [
        ["Roe", 1851],
        ["Doe", 1860],
    ]
    assert read("1885_Germinal", "1876_Son_Excellence").author.isna().all()
    assert read("1890s/Roe/a", "1900s/Doe/b", "01_poe_c").author.to_dict() == {
        "01_poe_c": "poe",
        "a": "Roe",
        "b": "Doe",
    }
    assert "year" not in read("roe_1850", "roe_0007", "doe_4100")
    assert sl.Corpus({"1851_Roe_Sea": "word"}).meta.year.item() == 1851


def test_the_dated_novels_as_they_are_published(corpora):
    meta = sl.read_corpus(corpora / "dated-fr.zip").meta
    assert meta.author.value_counts().to_dict() == {"greville": 36, "zola": 35, "feval": 23, "segur": 22}
    assert list(meta.year) == [int(name[:4]) for name in meta.index]


def test_one_suspects_folder_beside_the_folders_of_roles():
    meta = read("Grant/diary", "questioned/grant_letter", "background/roe_a", "background/doe_b")
    assert meta.author.dropna().to_dict() == {"diary": "Grant", "doe_b": "doe", "roe_a": "roe"}


@pytest.mark.parametrize("layout", ["{}_{}", "{}/{}"])
def test_authors_are_taken_as_they_are(layout):
    authors = ["Das", "Early", "French", "Tom"]
    meta = read(*(layout.format(author, number) for author in authors for number in (1, 2)))
    assert sorted(set(meta.author)) == authors and meta.work.is_unique


def test_capitals_and_spaces_make_no_second_author():
    assert list(read("ROE_a", "doe_b", "roe_c", "roe_d").author) == ["roe", "doe", "roe", "roe"]
    corpus = sl.Corpus({"Jo Roe_a": "one", "Jo Roe_b": "two", "unknown_c": "three"})
    assert set(sl.relabel(corpus, author={"unknown_c": "jo  roe "}).meta.author) == {"Jo Roe"}


@pytest.mark.parametrize(
    "pieces", [("part_one", "part_two"), ("Chapter Twenty-One", "Chapter the Last"), ("1_of_2", "2_of_2")]
)
def test_pieces_are_numbered_in_words_too(pieces):
    meta = read(*(f"roe_{title}_{piece}" for title in ("war", "peace") for piece in pieces))
    assert sorted(meta.work) == ["roe_peace", "roe_peace", "roe_war", "roe_war"]


def test_a_word_that_only_opens_like_a_number_marks_no_piece():
    assert read("roe_my_part_oneiric", "roe_my_part_tender", "roe_my_part_tent").work.is_unique


def test_a_genre_is_no_joint_author():
    corpus = synthetic.corpus(authors=2)
    genres = corpus.meta.author.map({"a00": "Song & Dance", "a01": "Sermon"})
    result = sl.attribute(sl.relabel(corpus, genre=genres), corpus.subset("a00_w00"), by="genre")
    assert list(result.ranking) == ["Sermon", "Song & Dance"]


@pytest.mark.parametrize(
    "author",
    [
        '<persName>Jo Roe</persName><persName type="pen">Quill</persName>',
        '<persName>Jo Roe</persName><persName><addName type="pseudonym">Quill</addName></persName>',
        "<persName>Jo Roe</persName> (<persName>Quill</persName>)",
        '<persName>Jo Roe</persName><persName>Quill</persName><idno type="wikidata">Q1</idno>',
    ],
)
def test_a_pen_name_is_no_second_author(author):
    files = {"a.xml": TEI.format(f"<author>{author}</author>", "<p>word</p>")}
    assert sl.read_corpus(zipped(files)).meta.author.item() == "Jo Roe"


def test_work_and_copy_of_are_always_there():
    corpus = synthetic.corpus()
    everything = [corpus, sl.count(corpus), sl.join(corpus, "author"), sl.simulate(), sl.load_counts("irish")]
    assert all(texts.meta.work.notna().all() and texts.meta.copy_of.isna().all() for texts in everything)


def test_a_greek_text_without_its_accents_is_a_copy():
    letters = str.maketrans("abcdefghijklmnopqrstuvwxyz", "άβψδέφγηίξκλμνόπὼρστῦωςχῆζ")
    text = synthetic.corpus().texts["a00_w00"].translate(letters)
    bare = text.translate(str.maketrans("άέίόὼῦῆς", "αειοωυησ"))
    assert sl.Corpus({"roe_a": text, "roe_b": bare}).meta.copy_of.count() == 1


@pytest.mark.parametrize("piece", ["{}_ch0{}", "{}_vol_{}", "{}_{}"])
def test_the_first_word_of_a_title_in_pieces_is_no_author(piece):
    works = ["Austen/Emma", "Austen/Pride_and_Prejudice", "Dickens/Bleak_House"]
    meta = read(*(piece.format(work, number) for work in works for number in (1, 2)))
    assert set(meta.author) == {"Austen", "Dickens"} and meta.work.nunique() == 3


def test_a_volume_or_a_chapter_is_no_author():
    chapters = [f"Emma/Volume {volume}/Chapter {chapter}" for volume in (1, 2) for chapter in (1, 2)]
    for meta in (read(*chapters), read("chapter_1", "chapter_2")):
        assert meta.author.isna().all() and meta.work.nunique() == 1
    meta = read(*(f"Austen/{chapter}" for chapter in chapters), "Eliot/Romola")
    assert set(zip(meta.author, meta.work)) == {("Austen", "Austen/Emma"), ("Eliot", "Romola")}


def test_a_year_numbers_no_act_or_book():
    meta = read("Roe_Stamp_Act_1765", "Roe_Stamp_Act_1766", "Roe_Note_Book_1850", "Roe_Note_Book_1860")
    assert meta.work.is_unique and meta.year.notna().all()


def test_one_odd_name_costs_the_others_no_year_or_author():
    meta = read("1851_Roe_Sea", "1860_Doe_3000_Miles", "1870_Anonymous")
    assert list(meta.year) == [1851, 1860, 1870] and list(meta.author.dropna()) == ["Roe", "Doe"]


@pytest.mark.parametrize("name", ["c1851_Roe_Sea", "1851a_Roe_Sea", "1851-Roe_Sea", "1851 Roe_Sea"])
def test_a_year_however_it_is_joined_to_the_author(name):
    meta = read(name, "undated_Doe_Sky", "01. Poe_Air")
    assert sorted(meta.author) == ["Doe", "Poe", "Roe"] and meta.year.dropna().tolist() == [1851]


def test_one_shelfmark_costs_the_others_no_year():
    assert read("Roe_1851_a", "Roe_1852_b", "Doe_1853_c", "Doe_MS Harley 2253").year.count() == 3


@pytest.mark.parametrize("label", ["disputed texts", "Questioned_Documents", "Auteur inconnu", "[deleted]"])
def test_a_folder_of_doubtful_texts_is_no_author(label):
    assert read("roe/a", "doe/b", f"{label}/c").author.dropna().tolist() == ["roe", "doe"]


@pytest.mark.parametrize(
    "authors",
    [
        '<author xml:lang="en">Jo Roe</author><author xml:lang="ru">Джо Роу</author>',
        '<author>Jo Roe</author><author role="translator">Ann Doe</author>',
    ],
)
def test_a_translator_or_a_transcription_is_no_second_author(authors):
    assert (
        sl.read_corpus(zipped({"a.xml": TEI.format(authors, "<p>word</p>")})).meta.author.item() == "Jo Roe"
    )


def test_chapters_that_are_named_in_words_are_joined_in_their_order():
    numbers = ["two", "nine", "thirteen", "twenty", "twenty_one", "thirty-two", "thirty_three"]
    corpus = sl.Corpus({f"roe_war_chapter_{number}": number for number in numbers})
    assert sl.join(corpus, "work").texts["roe_war"].split() == numbers
