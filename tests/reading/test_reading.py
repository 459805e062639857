import unicodedata
import zipfile

import docx
import pandas as pd
import pytest
from files import TEI, folder, zipped

import stylo_lab as sl
from stylo_lab.reading import entries, gathering

TEXT = "Élise isn't naïve.\nShe wandered on."


def words(corpus):
    return next(iter(corpus.texts.values())).split()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a_1.txt", TEXT.replace("\n", "\r\n")),
        ("a_1.txt", TEXT.replace("\n", "\r")),
        ("a_1.txt", TEXT.encode("utf-8-sig")),
        ("a_1.txt", TEXT.encode("utf-16")),
        ("a_1.txt", ("\ufeff" + TEXT).encode("utf-16-be")),
        ("a_1.txt", unicodedata.normalize("NFD", TEXT)),
        ("a_1.txt", TEXT.replace("wandered", "wan\u00addered")),
        ("a_1.txt", TEXT.replace("wandered", "wan\u00ad\r\ndered")),
        ("a_1.txt", TEXT.replace("'", "’")),
        ("a_1.txt", TEXT.replace("'", "ʼ")),
        ("a_1.TXT", TEXT + "\n\n"),
        (
            "a_1.html",
            "<title>no</title><style>p{}</style><p>&Eacute;lise is<b>n't</b> naïve.<p>She<br>wan&shy;dered<!-- no --> on.",
        ),
        (
            "a_1.xml",
            TEI.format(
                "",
                "<l>Élise is<hi>n't</hi><note>no</note> naïve.</l><l>She<lb/>wan\n<lb break='no'/>\ndered on.</l>",
            ),
        ),
    ],
)
def test_the_way_a_file_is_saved_never_matters(tmp_path, name, content):
    litter = dict.fromkeys(
        [".DS_Store", "Thumbs.db", "._a_1.txt", "~$a_1.docx", "__MACOSX/x/._a_1.txt"], b"\xff\0"
    )
    files = {name: content} | litter | {".ipynb_checkpoints/a_1-checkpoint.txt": "old"}
    (tmp_path / "c.ZIP").write_bytes(zipped({f"top/{path}": data for path, data in files.items()}))
    for source in (folder(tmp_path / "plain", files), tmp_path / "c.ZIP", zipped(files)):
        for options in ({}, {"contractions": True}, {"unit": "char", "n": 3}):
            expected = sl.count(sl.Corpus({"a_1": TEXT}), **options).frame()
            pd.testing.assert_frame_equal(sl.count(sl.read_corpus(source), **options).frame(), expected)


def test_docx(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "header"
    document.add_paragraph("wan").add_run("dered\ton").bold = True
    document.add_table(1, 2).cell(0, 1).text = "cell"
    document.add_paragraph("last")
    document.save(tmp_path / "a_1.docx")
    assert words(sl.read_corpus(tmp_path)) == ["wandered", "on", "cell", "last"]


def test_tei_header_and_editorial_markup(tmp_path):
    header = "<title>Tales : ELTeC edition</title><author>Doe, Jo (1800-1870)</author>"
    body = "<p><choice>\n<sic>teh</sic>\n<corr>the</corr></choice> <del>big</del>ca<pb/>t<fw>12</fw></p><p>sat</p>"
    corpus = sl.read_corpus(folder(tmp_path, {"ENG1_x.xml": TEI.format(header, body)}))
    assert words(corpus) == ["the", "cat", "sat"]
    assert corpus.meta.drop(columns=["work", "copy_of"]).iloc[0].to_dict() == {
        "author": "Doe, Jo",
        "title": "Tales",
        "form": "prose",
    }


def test_tei_by_speaker(tmp_path):
    speeches = [("#x", "one<stage>exit</stage>two"), ("#y", "three"), ("#x #y", "both"), ("#x", "four")]
    body = "".join(f'<sp who="{who}"><speaker>Name</speaker><p>{said}</p></sp>' for who, said in speeches)
    corpus = sl.read_corpus(folder(tmp_path, {"a_play.xml": TEI.format("", body)}), speakers=True)
    assert {name: text.split() for name, text in corpus.texts.items()} == {
        "a_play/x": ["one", "two", "four"],
        "a_play/y": ["three"],
    }
    assert set(corpus.meta.work) == {"a_play"}


def test_published_tei(corpora, tmp_path):
    for name, member in (("samples-eltec", "ENG18910_Yeats.xml"), ("plays-de", "goethe-egmont.xml")):
        zipfile.ZipFile(corpora / f"{name}.zip").extract(member, tmp_path)
    corpus = sl.read_corpus(tmp_path)
    assert list(corpus.meta.author) == ["Yeats, William Butler", "Johann Wolfgang Goethe"]
    assert list(corpus.meta.title) == ["John Sherman and Dhoya", "Egmont"]
    assert not {"ELTeC", "DraCor", "TextGrid"} & set(sl.count(corpus).features)


def test_gutenberg_wrappers_are_left_out(corpora):
    corpus = sl.read_corpus(corpora / "samples-gutenberg.zip")
    assert not {"gutenberg", "etext", "ebook", "refund", "email"} & set(
        sl.count(corpus, lowercase=True).features
    )
    assert sl.check_corpus(corpus)["flags"].str.contains("Gutenberg").all()
    whole = sl.count(sl.read_corpus(corpora / "samples-gutenberg.zip", keep_gutenberg=True))
    assert (whole.lengths - sl.count(corpus).lengths).between(1500, 3500).all()


def test_tables_of_texts(tmp_path):
    table = pd.DataFrame(
        {"File": ["null", "NA"], "Author": ["None", "nan"], "TEXT": ['He said "no",\nthen; left', "null"]}
    )
    table.to_csv(tmp_path / "t.csv", sep=";", index=False)
    table.to_excel(tmp_path / "t.xlsx", index=False)
    for source in (table, tmp_path / "t.csv", tmp_path / "t.xlsx"):
        corpus = sl.read_corpus(source)
        assert dict(corpus.texts) == dict(zip(table.File, table.TEXT))
        assert corpus.meta.author.to_dict() == {"null": "None", "NA": "nan"}


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        (["all/Austen/pride_and_prejudice", "all/Austen/emma", "all/Eliot/romola"], {"Austen", "Eliot"}),
        (["Austen/letter_1", "Austen/essay_1", "Eliot/letter_2", "Eliot/essay_2"], {"Austen", "Eliot"}),
        (
            ["plays/shaw_candida", "plays/wilde_salome", "prose/shaw_cashel", "prose/wilde_gray"],
            {"shaw", "wilde"},
        ),
        (["Wilde/The_Sphinx", "Wilde/A_Woman", "Yeats/The_Tower", "Yeats/A_Vision"], {"Wilde", "Yeats"}),
        (["known/Wilde/a", "known/Yeats/b", "disputed/c"], {"Wilde", "Yeats"}),
        (["known/wilde_a", "known/yeats_b", "disputed/letter"], {"wilde", "yeats"}),
        (["corpus/shaw_candida", "corpus/anonymous"], {"shaw"}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*Authors come from")
def test_authors_from_names_and_folders(tmp_path, names, authors):
    corpus = sl.read_corpus(folder(tmp_path, {f"{name}.txt": TEXT for name in names}))
    assert set(corpus.meta.author.dropna()) == authors


@pytest.mark.parametrize(
    "content",
    [
        "file,author,year\nb_1,B,1900\na_1,A,1850\n",
        "\ufeffFilename;AUTHOR ;Year;;\r\nb_1.txt;B;1900;;\r\n;;;;\r\na_1.TXT; A ;1850;;\r\n",
        "file,author,year\nb_1,B,1900.0\na_1,A,1850.0\n",
        "sep=;\nfile;author;year\nb_1;B;1900\na_1;A;1850",
        'My corpus, final\n\n"file";"author";"year"\n"texts\\b_1.txt";"B";1900\n"A_1";"A";1850',
        "file\tauthor\tyear\nb_1\tB\t1900\na_1\tA\t1850".encode("utf-16"),
    ],
)
def test_metadata_is_joined_by_name(tmp_path, content):
    corpus = sl.read_corpus(folder(tmp_path, {"a_1.txt": TEXT, "b_1.txt": TEXT, "metadata.csv": content}))
    assert corpus.meta.drop(columns=["work", "copy_of"]).to_dict("index") == {
        "a_1": {"author": "A", "year": 1850},
        "b_1": {"author": "B", "year": 1900},
    }


def test_unmatched_metadata_is_reported(tmp_path):
    table = pd.DataFrame({"file": [7, "gone"], "author": ["NA", "X"], "shelf": ["007", "1"]})
    folder(tmp_path, {"7.txt": TEXT, "b_1.txt": TEXT})
    table.to_excel(tmp_path / "about.xlsx", index=False)
    for metadata in (tmp_path / "about.xlsx", table):
        with pytest.warns(UserWarning, match="gone: metadata row without a text.*b_1: no row"):
            corpus = sl.read_corpus(tmp_path, metadata)
        assert list(corpus.meta.author) == ["NA", "b"] and corpus.meta.shelf["7"] == "007"
        assert "without a text" in sl.check_corpus(corpus).loc["gone", "flags"]


def test_legacy_encodings_are_named_and_never_guessed(tmp_path):
    folder(tmp_path, {"a_1.txt": TEXT.encode("cp1252"), "a_2.txt": TEXT.encode("cp1252"), "b_1.txt": "plain"})
    with pytest.raises(ValueError, match=r"a_1.txt.*a_2.txt.*encoding=\"windows-1252\""):
        sl.read_corpus(tmp_path)
    assert sl.read_corpus(tmp_path, encoding="windows-1252").texts["a_2"] == TEXT
    folder(tmp_path, {"b_1.txt": TEXT})
    with pytest.raises(ValueError, match=r'encoding=\{"a_1.txt": "windows-1252", "a_2.txt"'):
        sl.read_corpus(tmp_path)
    assert set(sl.read_corpus(tmp_path, encoding={"a_1.txt": "cp1252", "a_2": "latin-1"}).texts.values()) == {
        TEXT
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bad.txt": ""}, "bad.txt.*empty"),
        ({"bad.txt": "12 -- 34"}, "No words.*bad.txt"),
        ({"bad.txt": "no mark".encode("utf-16-le")}, "bad.txt.*utf-16-le"),
        ({"x/same.txt": "a", "x/same.html": "b"}, "same name.*x/same.html and x/same.txt"),
        ({"bad.xml": "<TEI><body>"}, "bad.xml.*malformed"),
        ({"bad.xml": "<TEI>a</TEI>"}, "bad.xml.*without a TEI"),
        ({"bad.PDF": "%PDF-1.4"}, "bad.PDF.*damaged PDF"),
        ({"bad.txt": "%PDF-1.4 words"}, "bad.txt.*PDF"),
        ({"bad.docx": "words"}, "bad.docx.*not a Word"),
        ({"metadata.csv": "author\nA"}, "metadata.csv.*'file'"),
        ({"metadata.csv": "file,author\ngood,A\ngood.txt,B"}, "two rows for 'good'"),
        ({"metadata.csv": "file,author\ngood,Doe, Jo"}, "row 2: more cells"),
        ({"metadata.csv": 'file,author\ngood,"Doe\nother,B'}, "row 2: a quotation mark"),
        ({"metadata.csv": "file,author\nother,A"}, "No row of the metadata"),
    ],
)
def test_bad_files_are_named(tmp_path, files, message):
    with pytest.raises(ValueError, match=message):
        sl.read_corpus(folder(tmp_path, files | {"good.txt": "fine"}))


def test_missing_and_empty_folders(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        sl.read_corpus(tmp_path / "nowhere")
    with pytest.raises(ValueError, match="No texts in"):
        sl.read_corpus(tmp_path)


def test_nothing_reaches_outside_the_file(tmp_path):
    folder(tmp_path, {"secret": "classified"})
    external = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>' + TEI.format(
        "", "a &x;"
    )
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for xml in (external, f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{laughs}]>' + TEI.format("", "&e10;")):
        with pytest.raises(ValueError, match="a.xml"):
            sl.read_corpus(zipped({"a.xml": xml}))
    assert words(
        sl.read_corpus(zipped({"a.xml": '<!DOCTYPE TEI [<!ENTITY e "é">]>' + TEI.format("", "n&e;e")}))
    ) == ["née"]
    with pytest.raises(ValueError, match="outside the zip"):
        sl.read_corpus(zipped({"../a.txt": "words"}))


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_FILE_BYTES", "MAX_CORPUS_BYTES"])
def test_limits_are_checked_before_reading(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(entries, limit, 1)
    monkeypatch.setattr(entries.Entry, "read", lambda _: pytest.fail("read a file"))
    with pytest.raises(ValueError, match="limit"):
        sl.read_corpus(folder(tmp_path, {"a.txt": "one", "b.txt": "two"}))


def test_a_large_corpus_stays_on_disk_and_notices_changes(tmp_path, monkeypatch):
    files = {"a_1.txt": TEXT, "b_1.txt": "other words"}
    (tmp_path / "c.zip").write_bytes(zipped(files))
    held = sl.count(sl.read_corpus(folder(tmp_path / "c", files))).frame()
    monkeypatch.setattr(gathering, "HELD_IN_MEMORY_CHARACTERS", 0)
    for source in ("c.zip", "c"):
        corpus = sl.read_corpus(tmp_path / source)
        assert sl.count(corpus).frame().equals(held)
    folder(tmp_path / "c", {"b_1.txt": "edited"})
    with pytest.raises(ValueError, match="b_1.txt.*changed"):
        sl.count(corpus)
