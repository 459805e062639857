"""Real working folders: names, layouts, tables, and the files that are no texts."""

import shutil
import struct
import zipfile
import zlib

import pandas as pd
import pytest
from files import DATA_FOLDER, TEI, folder, zipped
from hypothesis import given
from hypothesis import strategies as st

import stylo_lab as sl

pytestmark = pytest.mark.filterwarnings("ignore:.*check_corpus")


def read(names, /, **options):
    return sl.read_corpus(zipped({name: f"the text {'x' * n}" for n, name in enumerate(names)}), **options)


@pytest.mark.parametrize("kinds", [("novels", "letters"), ("long", "short")])
@pytest.mark.parametrize(
    "layout", ["all/{kind}/{author}/{kind}{author}.txt", "{author}/{kind}/{kind}{author}.txt"]
)
def test_the_author_is_found_at_any_folder_level(kinds, layout):
    meta = read(
        [layout.format(kind=kind, author=author) for kind in kinds for author in ("Austen", "Eliot")]
    ).meta
    assert sorted(meta.author) == ["Austen", "Austen", "Eliot", "Eliot"]
    assert {*meta.folder_1, *meta.folder_2} == {*kinds, "Austen", "Eliot"}


def test_a_folder_level_can_be_named():
    assert read(["A/B/x.txt", "C/D/y.txt"], author_from="folder_2").meta.author.tolist() == ["B", "D"]


def test_only_clashing_names_take_their_folder(tmp_path):
    files = dict.fromkeys(["Roe/talk1.txt", "Roe/talk2.txt", "Doe/talk1.txt"], "word")
    folder(tmp_path, files | {"metadata.csv": "file,year\nRoe\\talk1.txt,1\ntalk2,2\nDoe/talk1,3"})
    assert sl.read_corpus(tmp_path).meta.year.to_dict() == {"Doe/talk1": 3, "Roe/talk1": 1, "talk2": 2}
    assert list(sl.read_corpus([tmp_path / "Roe", tmp_path / "Doe"]).texts) == [
        "Doe/talk1",
        "Roe/talk1",
        "talk2",
    ]
    with pytest.raises(ValueError, match="could be any of"):
        sl.read_corpus(tmp_path, pd.DataFrame({"file": ["talk1"], "year": [1]}))


def test_a_pattern_parses_names_and_folders():
    names = ["verse/roe.epos.part.1.txt", "verse/roe.epos.part.2.txt", "prose/doe.acta.txt"]
    corpus = read(names, names=["{genre}/{author}.{work}.part.{part}", "{genre}/{author}.{work}.txt"])
    assert corpus.meta.loc["roe.epos.part.2", ["genre", "author", "work", "part"]].tolist() == [
        "verse",
        "roe",
        "epos",
        2,
    ]
    check = sl.check_corpus(corpus)
    assert (
        check.work.tolist() == ["acta", "epos", "epos"] and check["decided by"].str.contains("names=").all()
    )
    assert (
        "does not fit"
        in sl.check_corpus(read(names, names="{author}.{work}.part.{part}"))["flags"]["doe.acta"]
    )
    with pytest.raises(ValueError, match="fits no text.*roe.epos"):
        read(names, names="{author}_{work}")


def test_an_article_is_no_author():
    check = sl.check_corpus(read(["the_lost_play.txt", "roe_war.txt"]))
    assert check.author.isna().tolist() == [False, True] and "names=" in check["decided by"]["the_lost_play"]


@given(
    st.lists(
        st.sampled_from(
            [
                "{",
                "}",
                "{author}",
                "{work}",
                "{}",
                "_",
                ".",
                "/",
                "(",
                "\\",
                ":",
                "!r",
                "[0]",
                "*",
                "roe",
                " ",
                "{0}",
            ]
        ),
        max_size=7,
    )
)
def test_any_pattern_is_read_or_gets_a_clear_error(parts):
    try:
        corpus = read(["roe_war.txt", "x/doe.a_b.txt"], names="".join(parts))
    except ValueError as error:
        assert error.options == ("names",)
    else:
        assert len(corpus) == 2


@pytest.mark.parametrize("key", ["idno", "ID", "shelf mark"])
def test_metadata_is_keyed_by_the_column_that_matches(key):
    files = {
        "A1.txt": "one",
        "A2.txt": "two",
        "metadata.csv": f"writer;{key};born\r\nRoe;A2;1\r\nDoe;A1;2\r\n",
    }
    assert sl.read_corpus(zipped(files)).meta.writer.tolist() == ["Doe", "Roe"]


def test_tables_with_other_headings(tmp_path):
    folder(tmp_path, {"t.csv": "doc_id,name,speech\nd1,Roe,one\nd2,Roe,two"})
    for source in (tmp_path, pd.read_csv(tmp_path / "t.csv")):
        with pytest.raises(ValueError, match="(?s)'speech'.*text_column="):
            sl.read_corpus(source)
        assert dict(sl.read_corpus(source, text_column="Speech").texts) == {"d1": "one", "d2": "two"}


def test_names_in_a_windows_zip(tmp_path):
    def written(with_field):
        raw, info = "Żeromski_a.txt".encode("cp852"), zipfile.ZipInfo("?eromski_a.txt")
        field = struct.pack("<BI", 1, zlib.crc32(raw)) + "Żeromski_a.txt".encode()
        info.extra = struct.pack("<HH", 0x7075, len(field)) + field if with_field else b""
        (tmp_path / "c.zip").write_bytes(zipped({info: "word"}).replace(b"?eromski_a.txt", raw))
        return tmp_path / "c.zip"

    assert sl.read_corpus(written(True)).meta.author.item() == "Żeromski"
    with pytest.raises(ValueError, match="zip_encoding="):
        sl.read_corpus(written(False))
    assert sl.read_corpus(written(False), zip_encoding="cp852").meta.author.item() == "Żeromski"


def test_what_stylo_and_dracor_leave_beside_the_texts_is_listed_and_not_read(tmp_path):
    for file in (DATA_FOLDER / "reference" / "stylo").glob("*.txt"):
        shutil.copy(file, tmp_path)
        shutil.copy(file, tmp_path / f"my_{file.name[:4]}.txt")
    listing = '<teiCorpus xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/></teiCorpus>'
    folder(
        tmp_path,
        {
            "stylo_config.txt": 'corpus.lang = "English"',
            "corpus.xml": listing,
            "a_1.xml": TEI.format("", "word"),
        },
    )
    check = sl.check_corpus(sl.read_corpus(tmp_path))
    assert list(check.index[check["left out"] != "not read"]) == ["a_1"] and len(check) == 9


def test_unreadable_files_and_rows_can_be_left_out(tmp_path):
    folder(tmp_path, {"a_1.txt": "word", "scan.pdf": "%PDF-1.4", "t.csv": "id,text\nfine,word\nsmile,:-)"})
    with pytest.raises(ValueError, match="(?s)scan.pdf.*smile.*skip_unreadable=True"):
        sl.read_corpus(tmp_path)
    corpus = sl.read_corpus(tmp_path, skip_unreadable=True)
    assert list(corpus.texts) == ["a_1", "fine"]
    assert {"PDF,", "words"} <= set(" ".join(sl.check_corpus(corpus)["flags"][["scan.pdf", "smile"]]).split())


def test_files_without_a_suffix(tmp_path):
    folder(tmp_path, {"roe_war": "one", "doe.acta.1": "two", "LICENSE": "no"})
    assert list(sl.read_corpus(tmp_path).texts) == ["doe.acta.1", "roe_war"]
    folder(tmp_path, {"a_1.txt": "three"})
    assert list(sl.read_corpus(tmp_path).texts) == ["a_1"] and list(
        sl.read_corpus(tmp_path / "roe_war").texts
    ) == ["roe_war"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Może być", "cp1250"), ("Война и мир", "cp1251"), ("příliš dobře", "cp1250"), ("café", "utf-8")],
)
def test_a_wrong_encoding_is_flagged(text, encoding):
    right = "¿Qué? 5 m³, £5, créée à l'été, Ærø på øen, Größe"
    files = {"a_1.txt": text.encode(encoding), "b_1.txt": right.encode("cp1252")}
    flags = sl.check_corpus(sl.read_corpus(zipped(files), encoding="windows-1252"))["flags"]
    assert flags.str.contains("garbled").tolist() == [True, False]


def test_a_decoding_error_shows_the_place():
    with pytest.raises(ValueError, match="a.txt, line 2, near 'one Mo.e by.'"):
        sl.read_corpus(zipped({"a.txt": "one\nMoże być".encode("cp1250")}))
