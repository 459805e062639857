"""EPUB, PDF, ODT, RTF and JSON; and the files that lie beside texts."""

import html
import io
import json
import textwrap
import zipfile

import pytest
import synthetic
from files import TEI, folder, zipped
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import stylo_lab as sl
from stylo_lab.reading import entries, pdf

pytestmark = pytest.mark.filterwarnings("ignore:.*check_corpus")
CHAPTERS = [
    [f"{text[start : start + 900].strip().capitalize()}." for start in range(0, 9000, 900)]
    for text in list(synthetic.corpus(words=3000).texts.values())[:3]
]
XHTML = '<?xml version="1.0" encoding="utf-8"?><html xmlns:epub="http://www.idpf.org/2007/ops"><body>{}</body></html>'


def read(name, content, **options):
    return sl.read_corpus(zipped({name: content}), **options)


def make_epub_files(chapters):
    """The files are named against the order of the spine."""
    pages = {"title": '<section epub:type="titlepage"><h1>The Title</h1></section>'}
    for number, paragraphs in enumerate(chapters, 1):
        body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
        pages[f"page {999 - number}"] = (
            f'<h2>Chapter {number}</h2><span epub:type="pagebreak" title="7"/>{body}'
        )
    pages["colophon"] = '<section epub:type="colophon backmatter"><p>Set in Garamond</p></section>'
    items = "".join(
        f'<item id="i{n}" href="text/{name.replace(" ", "%20")}.xhtml"/>' for n, name in enumerate(pages)
    )
    spine = "".join(f'<itemref idref="i{n}"/>' for n in range(len(pages)))
    metadata = (
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator>Jo Roe</dc:creator></metadata>'
    )
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="epub/content.opf"/></rootfiles></container>',
        "epub/content.opf": f"<package>{metadata}<manifest>{items}</manifest><spine>{spine}</spine></package>",
    } | {f"epub/text/{name}.xhtml": XHTML.format(body) for name, body in pages.items()}


def wrap_with_hyphens(paragraph):
    lines = textwrap.wrap(paragraph, 70, break_on_hyphens=False)
    for number in range(0, len(lines) - 1, 3):
        word, _, rest = lines[number + 1].partition(" ")
        if word.isalpha() and word.islower() and len(word) > 2 and rest:
            lines[number] += f" {word[:2]}-"
            lines[number + 1] = f"{word[2:]} {rest}"
    return lines


def make_pdf(chapters):
    """With the book's title over the left pages, the chapter's over the right, and numbers at head and foot."""
    data = io.BytesIO()
    canvas = Canvas(data)
    for number, paragraphs in enumerate(chapters, 1):
        lines = [
            f"Chapter {number}",
            *(line for paragraph in paragraphs for line in wrap_with_hyphens(paragraph)),
        ]
        for start in range(0, len(lines), 30):
            page = canvas.getPageNumber()
            for row, line in enumerate(lines[start : start + 30]):
                canvas.drawString(60, 760 - 20 * row, line)
            if start:
                canvas.drawString(
                    60,
                    800,
                    f"THE TALE OF {'X' * number}   {page + 4}" if page % 2 else f"{page + 4}   JO ROE",
                )
            else:
                canvas.drawString(280, 40, f"- {page + 4} -")
            canvas.showPage()
    canvas.save()
    return data.getvalue()


def make_plain(chapters):
    return "\n\n".join(
        part for number, chapter in enumerate(chapters, 1) for part in (f"Chapter {number}", *chapter)
    )


def test_an_epub_follows_its_spine_and_has_its_chapters():
    book = zipped(make_epub_files(CHAPTERS))
    assert read("tale.epub", book).texts["tale"] == make_plain(CHAPTERS)
    assert read("tale.epub", book, split="chapter").meta.chapter.tolist() == [1, 2, 3]
    assert [read(name, book).meta.author.item() for name in ("tale.epub", "unknown_tale.epub")] == [
        "Jo Roe",
        "unknown",
    ]


def test_an_unpacked_epub_leaves_out_its_colophon():
    corpus = sl.read_corpus(zipped(make_epub_files(CHAPTERS)))
    assert len(corpus) == 3 and sl.check_corpus(corpus)["left out"]["epub/text/title.xhtml"] == "not read"


def test_a_pdf_has_no_running_heads_page_numbers_or_broken_words():
    book = make_pdf(CHAPTERS)
    assert read("tale.pdf", book).texts["tale"].split() == make_plain(CHAPTERS).split()
    assert read("tale.pdf", book, split="chapter").meta.chapter.tolist() == [1, 2, 3]


def print_pages(pages):
    data = io.BytesIO()
    canvas = Canvas(data)
    for lines in pages:
        for row, line in enumerate(lines):
            canvas.drawString(60, 760 - 20 * row, line)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


BODY = textwrap.wrap(" ".join(CHAPTERS[0]), 40)


@pytest.mark.parametrize("head", ["CHAPTER {chapter}: AT SEA  {page}", "CHAPTER {chapter}: AT SEA"])
def test_a_running_head_that_names_the_chapter_opens_no_other(head):
    pages = []
    expected = []
    for page in range(12):
        chapter = page // 6 + 1
        lines = BODY[10 * page : 10 * page + 10]
        if page % 6:
            pages.append([head.format(chapter=chapter, page=page + 7), *lines])
        else:
            lines = [f"Chapter {chapter}: At Sea", *lines]
            pages.append([*lines, head.format(chapter=chapter, page=page + 7)])
        expected += lines
    assert read("a.pdf", print_pages(pages)).texts["a"].splitlines() == expected


def test_a_speaker_at_the_top_of_a_page_is_no_running_head():
    lines = [part for line in BODY[:60] for part in ("Roe.", line)]
    pages = [lines[start : start + 20] for start in range(0, len(lines), 20)]
    assert read("a.pdf", print_pages(pages)).texts["a"].splitlines() == lines


def test_a_novel_has_the_same_words_as_text_epub_and_pdf(corpora):
    novel = sl.read_corpus(corpora / "irish.zip").texts["wilde_the-picture-of-dorian-gray"]
    paragraphs = [
        " ".join(part.split()) for part in novel.split("\n\n") if not part.strip().startswith("CHAPTER")
    ]
    chapters = [paragraphs[start : start + 80] for start in range(0, len(paragraphs), 80)]
    files = {
        "a.txt": make_plain(chapters),
        "b.epub": zipped(make_epub_files(chapters)),
        "c.pdf": make_pdf(chapters),
    }
    counts = sl.count(sl.read_corpus(zipped(files))).frame()
    assert (counts - counts.loc["a"]).abs().sum(axis=1).max() < 0.005 * counts.loc["a"].sum()


def test_a_scan_is_refused_with_the_cause():
    data = io.BytesIO()
    canvas = Canvas(data)
    for _ in range(3):
        canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 0, 0, 500, 800)
        canvas.drawString(20, 20, "Digitized by the library")
        canvas.showPage()
    canvas.save()
    with pytest.raises(ValueError, match="is a scan.*OCR"):
        read("tale.pdf", data.getvalue())


def test_the_limits_of_size(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 5)
    with pytest.raises(ValueError, match="pages; the limit is 5"):
        read("tale.pdf", make_pdf(CHAPTERS))
    monkeypatch.setattr(entries, "MAX_FILE_BYTES", 10**6)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 2 * 10**6)
    for name in ("tale.epub", "tale.odt"):
        with pytest.raises(ValueError, match="the limit for one file"):
            read(name, packed.getvalue())


def test_a_protected_epub_is_refused():
    locked = '<encryption><CipherReference URI="epub/text/page%20998.xhtml"/></encryption>'
    with pytest.raises(ValueError, match="copy-protected"):
        read("tale.epub", zipped(make_epub_files(CHAPTERS) | {"META-INF/encryption.xml": locked}))


def test_odt_and_rtf():
    import odfdo

    document = odfdo.Document("text")
    paragraph = odfdo.Paragraph("Café au lait, and more")
    paragraph.insert_note(after="lait", note_id="n", citation="1", body="An editor's note")
    document.body.extend([odfdo.Header(1, "Chapter 1"), paragraph])
    data = io.BytesIO()
    document.save(data)
    assert read("a.odt", data.getvalue()).texts["a"].split() == [
        "Chapter",
        "1",
        "Café",
        "au",
        "lait,",
        "and",
        "more",
    ]
    rtf = rb"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Times;}}{\header Head}\'c2\'ee\'e9\'ed\'e0 {\b and} caf\u233?\par}"
    assert read("a.rtf", rtf).texts["a"].split() == ["Война", "and", "café"]


def test_an_odt_link_is_read_without_its_address():
    import odfdo

    document = odfdo.Document("text")
    paragraph = odfdo.Paragraph("See ")
    paragraph.append(odfdo.Link("https://example.org/page", text="this"))
    document.body.append(paragraph)
    data = io.BytesIO()
    document.save(data)
    assert read("a.odt", data.getvalue()).texts["a"].split() == ["See", "this"]


def test_rtf_loses_its_deletions_and_keeps_rare_characters():
    rtf = rb"{\rtf1\ansi one {\ltrch\fcs0 \deleted\revauthdel1 gone }\u-10176?\u-9205? two}"
    assert read("a.rtf", rtf).texts["a"] == "one \U0002000b two"


def test_json_with_half_an_emoji_and_a_long_identifier():
    corpus = read("t.jsonl", '{"text": "a \\ud83d", "reply": 1234567890123456789}\n{"text": "b"}')
    assert corpus.texts["t-1"] == "a \ufffd" and str(corpus.meta.reply["t-1"]) == "1234567890123456789"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\nnull', "Record 2 of 't.json'"),
        ('{"text": ["a", "b"], "author": ["Roe"]}', "'t.json' differ in length"),
        ('[{"post": {"body": "a"}}]', "only 'post.body'"),
    ],
)
def test_json_that_is_no_table_is_refused_with_the_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read("t.json", content)


RECORDS = [
    {"id": "x", "Text": "one\r\nü", "author": "Roe", "meta": {"year": 1850}},
    {"id": "y", "Text": "two", "author": "Doe"},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", json.dumps(RECORDS, indent=1)),
        ("t.json", "\ufeff" + json.dumps({"version": 1, "documents": RECORDS})),
        (
            "t.json",
            json.dumps({key: [record[key] for record in RECORDS] for key in ("id", "Text", "author")}),
        ),
        ("t.jsonl", "\r\n".join(map(json.dumps, RECORDS)) + "\r\n\r\n"),
    ],
)
def test_json_is_a_table(name, content):
    corpus = read(name, content)
    assert dict(corpus.texts) == {"x": "one\nü", "y": "two"} and list(corpus.meta.author) == ["Roe", "Doe"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.vtt", "VTT format"), ("a.tess", "TESS format"), ("a.json", "not valid JSON; see line 1")],
)
def test_another_suffix_is_refused_even_when_named(tmp_path, name, message):
    with pytest.raises(ValueError, match=message):
        sl.read_corpus(folder(tmp_path, {name: "WEBVTT some words"}) / name)


def test_other_xml_beside_tei_is_listed_and_left_out():
    files = {"a.xml": TEI.format("", "<p>word</p>"), "__cts__.xml": "<work><title>Title</title></work>"}
    assert sl.check_corpus(sl.read_corpus(zipped(files)))["left out"].to_dict()["__cts__.xml"] == "not read"


@pytest.mark.parametrize(
    ("name", "page"),
    [("a.xml", TEI.format("", "<p>山高水\n  <lb/>長流 and\nso</p>")), ("a.html", "<p>山高水\n長流 and\nso")],
)
def test_a_line_end_adds_no_space_in_a_script_without_spaces(name, page):
    assert read(name, page).texts["a"] == "山高水長流 and so"


def test_the_headings_numbers_win_over_a_prologues():
    heads = ["PROLOGUE", "ACTE PREMIER", "ACTE II", "ACTE III"]
    body = "".join(
        f'<div type="act" n="{n}"><head>{head}</head><p>{"mot " * 40}</p></div>'
        for n, head in enumerate(heads, 1)
    )
    assert list(read("a.xml", TEI.format("", body), split="act").texts) == ["a/prologue", "a/1", "a/2", "a/3"]


PROSE = "The wind and the sea and the sky were all that we had to look at, and\n" * 10
BY_BOOKS = "BOOK I\nChapter 1\nChapter 2\nBOOK II\nChapter 1\nChapter 2\n\n"
BOOK = f"Chapter 1\n\n{PROSE}\nChapter 2 - in which we sail\n\n{PROSE}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"BOOK I\n\n{BOOK}The first book I ever read was a primer, and the\n{PROSE}\nBOOK II\n\n{BOOK}",
        f"{BY_BOOKS}BOOK I\n\n{BOOK}BOOK II\n\n{BOOK}",
        f"{BY_BOOKS}{PROSE}\nBOOK I\n\n{BOOK}BOOK II\n\n{BOOK}",
        f"BOOK I\n\n{BOOK}BOOK II\n\nChapter 1\nChapter 2\n\n{BOOK}",
        f"BOOK I\n\n{BOOK}BOOK II\n\n{BOOK}{BY_BOOKS}",
    ],
    ids=["wrapped line", "contents by books", "then a preface", "in mid-file", "at the end"],
)
def test_only_real_headings_divide(text):
    meta = read("a.txt", text, split="chapter").meta.dropna(subset="chapter")
    assert meta[["book", "chapter"]].to_numpy().tolist() == [[1, 1], [1, 2], [2, 1], [2, 2]]


@pytest.mark.parametrize(
    ("name", "creators", "author"),
    [
        ("the_sea", "<dc:creator>Jo Roe</dc:creator><dc:creator>Ann Doe</dc:creator>", "Ann Doe & Jo Roe"),
        (
            "sea_and_sky",
            '<dc:creator o:role="trl">Ann Doe</dc:creator><dc:creator>Jo Roe</dc:creator>',
            "Jo Roe",
        ),
        (
            "sea",
            '<dc:creator id="a">Ann Doe</dc:creator><dc:creator>Jo Roe</dc:creator>'
            '<meta refines="#a" property="role">ill</meta>',
            "Jo Roe",
        ),
        ("roe_sea", "<dc:creator>Jo Roe</dc:creator>", "roe"),
    ],
)
def test_the_author_of_an_epub(name, creators, author):
    files = make_epub_files([["Some words"]])
    package = files["epub/content.opf"].replace(
        "<package>", '<package xmlns:o="http://www.idpf.org/2007/opf">'
    )
    files["epub/content.opf"] = package.replace(
        "<dc:creator>Jo Roe</dc:creator>", f"{creators}<dc:title>Sea and Sky</dc:title>"
    )
    assert read(f"{name}.epub", zipped(files)).meta.author.item() == author


def test_a_chapter_on_the_page_of_the_contents_is_kept():
    files = make_epub_files([["word " * 3000], ["Contents"]])
    guide = "".join(f'<reference type="toc" href="text/page%20{page}.xhtml"/>' for page in (998, 997))
    files["epub/content.opf"] = files["epub/content.opf"].replace(
        "</spine>", f"</spine><guide>{guide}</guide>"
    )
    text = read("a.epub", zipped(files)).texts["a"]
    assert text.count("word") == 3000 and "Contents" not in text


def test_rtf_is_read_as_it_is_seen():
    rtf = rb'{\rtf1 one {\v unseen }{\field{\*\fldinst{HYPERLINK "https://a.org"}}{\fldrslt{\ul two}}}\column three}'
    assert read("a.rtf", rtf).texts["a"].split() == ["one", "two", "three"]
    with pytest.raises(ValueError, match="is not RTF"):
        read("a.rtf", b"\xd0\xcf\x11\xe0\0\0 words")


def test_an_odt_picture_adds_no_words():
    import odfdo

    document = odfdo.Document("text")
    paragraph = odfdo.Paragraph("Before ")
    paragraph.append(odfdo.Frame.image_frame("Pictures/map.png"))
    paragraph.append(" after")
    document.body.append(paragraph)
    data = io.BytesIO()
    document.save(data)
    assert read("a.odt", data.getvalue()).texts["a"].split() == ["Before", "after"]


def test_wrapped_lines_add_no_character_in_a_script_without_spaces():
    counts = sl.count(sl.Corpus({"a": "山高水\n\u3000長流 水\nsea"}), "char", 2)
    assert set(counts.features) == {"山高", "高水", "水長", "長流", "流 ", " 水", "水 ", " s", "se", "ea"}


def test_an_epub_is_read_without_the_title_page_that_its_guide_names():
    files = make_epub_files([["Some words"]])
    guide = '<guide><reference type="title-page" href="text/title.xhtml"/></guide>'
    files["epub/content.opf"] = files["epub/content.opf"].replace("</spine>", f"</spine>{guide}")
    del files["epub/text/title.xhtml"]
    assert "Some words" in read("a.epub", zipped(files)).texts["a"]
