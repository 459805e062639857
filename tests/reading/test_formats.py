# ruff: noqa: E501 - the tables of cases read best with a case on each line
"""Each format gives the author's words, whole, and no others."""

import io
import re
import zipfile
from xml.etree import ElementTree

import docx
import openpyxl
import pytest
from files import TEI, folder, zipped

import stylo_lab as sl
from stylo_lab.core.words import WORD

pytestmark = pytest.mark.filterwarnings("ignore:.*check_corpus")


def read(name, content, **options):
    return sl.read_corpus(zipped({name: content}), **options)


def words(name, content, **options):
    (text,) = read(name, content, **options).texts.values()
    return " ".join(WORD.findall(text))


PLAY = (
    "<div><head>Act</head><stage>Enter</stage><p>Told</p>"
    "<sp><speaker>Bea.</speaker><stage>Exit</stage><l>one<stage>aside</stage>two</l></sp><trailer>Finis</trailer></div>"
)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (PLAY, "Told one two"),
        ("<l>one</l><l>two</l><list><label>a</label><item>b</item></list>", "one two a b"),
        ("<p>Ge-<lb/>schichte Ge¬<lb/>\n schichte</p>", "Geschichte Geschichte"),
        ("<p>Ge-\n<lb break='no'/>schichte Ge<pb break='no'/>schichte</p>", "Geschichte Geschichte"),
        ("<p>Ge-<lb/>\n<fw>12</fw><pb/>\nschichte Ge-<pb/>schichte Ge\u00ad<lb/>schichte</p>", "Geschichte " * 2 + "Geschichte"),
        ("<p><hi>Ge-</hi><lb/><hi>schichte</hi> Nord-<lb/>Amerika Ein-<lb/>und one<lb/>two</p>", "Geschichte Nord Amerika Ein und one two"),
        ("<p>well-known, well-<lb/>known</p>", "well known well known"),
        ("<p><name><reg>Bodrum</reg><placeName>Halicarnassus</placeName></name> <reg>alone</reg></p>", "Halicarnassus alone"),
        ("<p><expan><abbr>C.</abbr><ex>Gaii</ex></expan> <expan><abbr>Aug</abbr><ex>ustus</ex></expan></p>", "Gaii Augustus"),
        ("<p><abbr>C.<expan><ex>aius</ex></expan></abbr> <abbr>M.<expan>Marcus</expan></abbr></p>", "Caius Marcus"),
        ("<p>eu<am>9</am><ex>er</ex>y <choice><abbr>Dr</abbr> <expan>Doctor</expan></choice></p>", "euery Doctor"),
        ("<p><app><rdg>first</rdg><wit>A</wit><rdg>second</rdg></app> <app><rdg>no</rdg><lem>yes</lem></app></p>", "first yes"),
        ("<p>a <app>\n<rdgGrp><rdg>b</rdg><rdg>c</rdg></rdgGrp></app>d<witDetail>x</witDetail><metamark>y</metamark></p>", "a bd"),
        ("<p>ca<subst>\n<del>r</del>\n<add>t</add>\n</subst>s <surplus>cats</surplus> <supplied>sat</supplied></p>", "cats sat"),
        ("<p>wo<gap extent='1 letter'>\n<desc>•</desc>\n</gap>d one<gap extent='2 words'/>two <gap unit='char'/> x</p>", "woꞏd one two x"),
        ("<p>he <vocal><desc>laughs</desc></vocal>said<interp>irony</interp><figure><figDesc>no</figDesc></figure></p>", "he said"),
        ("<s><w>he</w><w>is</w><w join='left'>nt</w><pc>,</pc><w>x</w></s>", "he isnt x"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("namespace", [True, False], ids=["P5", "P4"])
def test_tei(body, expected, namespace):
    xml = TEI.format("", body)
    assert words("a.xml", xml if namespace else re.sub(' xmlns="[^"]*"', "", xml)) == expected


def test_keep_brings_parts_of_a_play_back():
    assert (
        words("a.xml", TEI.format("", PLAY), keep=["speaker", "stage"]) == "Enter Told Bea Exit one aside two"
    )
    assert words("a.xml", TEI.format("", PLAY), keep="head") == "Act Told one two Finis"
    with pytest.raises(ValueError, match="Did you mean 'speaker'"):
        read("a.xml", TEI.format("", PLAY), keep=["speakers"])


def test_speaker_labels_are_not_among_a_real_play_s_commonest_words(corpora):
    with zipfile.ZipFile(corpora / "plays-en.zip") as archive:
        play = archive.read("middleton-rowley-the-changeling.xml")
    labels = {"Bea", "Als", "Lol", "Enter", "Exit"}
    assert labels <= set(sl.count(read("a.xml", play, keep=["speaker", "stage"])).features[:150])
    assert not labels & set(sl.count(read("a.xml", play)).features[:150])


def test_includes_are_read_inside_the_corpus_and_named_outside(tmp_path):
    pointer = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{}"/>'
    chapter = '<div xmlns="http://www.tei-c.org/ns/1.0"><p>inner</p>{}</div>'
    files = {
        "a.xml": TEI.format("", "<p>outer</p>" + pointer.format("parts/c.xml")),
        "parts/c.xml": chapter.format(""),
    }
    corpus = sl.read_corpus(folder(tmp_path / "c", files))
    assert {name: text.split() for name, text in corpus.texts.items()} == {"a": ["outer", "inner"]}
    folder(tmp_path, {"secret.xml": chapter.format("")})
    for address in ("../../secret.xml", (tmp_path / "secret.xml").as_uri(), "missing.xml"):
        with pytest.raises(ValueError, match=f"includes '{address}'"):
            sl.read_corpus(folder(tmp_path / "c", {"parts/c.xml": chapter.format(pointer.format(address))}))
    with pytest.raises(ValueError, match="includes itself"):
        sl.read_corpus(folder(tmp_path / "c", {"parts/c.xml": chapter.format(pointer.format("c.xml"))}))


TXM = '<w xmlns:txm="http://textometrie.org/1.0"><txm:form>{}</txm:form>\n<txm:ana type="#frpos">{}</txm:ana><txm:lemma>{}</txm:lemma></w>'
TOKENS = [("Les", "DET", "le"), ("oies", "Nc", "oie"), ("dorment", "V", "dormir")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", TEI.format("", "".join(TXM.format(*token) for token in TOKENS))),
        ("a.xml", TEI.format("", "".join(f'<w pos="{t}" lemma="{lemma}">{w}</w>' for w, t, lemma in TOKENS))),
        ("a.txt", "<s>\r\n" + "".join(f"{w}\t{t}\t{lemma}\r\n" for w, t, lemma in TOKENS) + "</s>\r\n"),
        ("a.txt", "".join(f"{w} \t {lemma}\t{t}\n" for w, t, lemma in TOKENS)),
        (
            "a.conllu",
            "".join(
                f"{i}\t{w}\t{lemma}\t{t}" + "\t_" * 6 + "\n" for i, (w, t, lemma) in enumerate(TOKENS, 1)
            ),
        ),
    ],
)
def test_tagged_text_gives_words_tags_and_lemmas(name, content):
    corpus = read(name, content)
    found = [sl.count(corpus, unit, 3).features.tolist() for unit in ("word", "pos", "lemma")]
    assert found == [["Les oies dorment"], ["DET Nc V"], ["le oie dormir"]]
    assert sl.count(sl.sample(corpus, 1), "lemma").frame().idxmax(axis=1).tolist() == ["le", "oie", "dormir"]


def test_other_columns_are_refused_and_a_play_with_tabs_is_not():
    with pytest.raises(ValueError, match="a.txt.*5 columns"):
        read("a.txt", "oies\tNc\toie\tpl\tf\n" * 3)
    assert words("a.txt", "HAMLET\tWho is there?\nGHOST\tIt is I.") == "HAMLET Who is there GHOST It is I"


def test_tei_p4_entities_need_no_dtd():
    xml = (
        '<?xml version="1.0"?><!DOCTYPE TEI.2 PUBLIC "-//TEI P4//DTD" "tei2.dtd" [<!ENTITY % ISO SYSTEM "iso.ent"> %ISO;'
        '<!ENTITY own "bene">]><TEI.2><text><body><p>po&euml;ta&mdash;cantat &own; &amp; {}</p></body></text></TEI.2>'
    )
    assert words("a.xml", xml.format("")) == "poëta cantat bene"
    with pytest.raises(ValueError, match="'nosuch'"):
        read("a.xml", xml.format("&nosuch;"))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", "<!DOCTYPE html><title>T</title><main><p>one</p></main><p>two</p></html>three", "one two three"),
        ("a.html", "<p hidden>a<p style='color:red; display: none'>b<p>c<template>d</template><x-y>e</x-y>", "ce"),
        ("a.html", "<table><tr><td>a<td>b</table><ruby>c<rt>d</rt></ruby>" + "<b>" * 3000 + " e", "a b c e"),
        ("a.xhtml", '<?xml version="1.0"?><html><head><title/></head><body><p>one</p></body></html>', "one"),
        ("a.md", "---\ntitle: no\n---\n# One\n[two](http://no.org/no) `no` <https://no.org> *three*\n```\nno\n```\n![no](no.png)", "One two three"),
        ("a.md", "one[^no] www.no.org\r\n\r\n[^no]: no\r\n\r\n[no]: http://no.org", "one"),
        ("a.txt", "the govern-\r\nment; a government; well-\nknown", "the government a government well known"),
        ("a.txt", "".join(f"un-\nder{end} " for end in "abcde") + "well-\nknown well-known", "undera underb underc underd undere well known well known"),
        ("a.txt", "ſhe ﬁrst col·lecció كتـــاب", "she first col·lecció كتاب"),
        ("a.html", "<p>*** START OF THE PROJECT GUTENBERG EBOOK X ***</p><p>Produced by Some One</p><p>one</p>", "one"),
        ("a.html", "<section class='pg-boilerplate'>Gutenberg</section><div>Produced by Some One</div><p>one</p>", "one"),
        ("a.txt", "eins\n\nEnde dieses Projekt Gutenberg Etextes Faust, von Goethe", "eins"),
    ],
)  # fmt: skip
def test_web_pages_markdown_and_plain_text(name, content, expected):
    assert words(name, content) == expected


@pytest.mark.parametrize("options", [{}, {"encoding": "windows-1252"}])
@pytest.mark.parametrize(
    "declaration", ['<meta charset="windows-1250">', '<?xml version="1.0" encoding="windows-1250"?>']
)
def test_html_is_read_in_the_encoding_that_it_declares(declaration, options):
    assert words("a.html", f"{declaration}<p>Może być".encode("cp1250"), **options) == "Może być"


def test_html_that_declares_nothing_is_not_guessed():
    with pytest.raises(ValueError, match="encoding"):
        read("a.html", "<p>Może być".encode("cp1250"))
    assert words("a.html", "<p>Może być".encode("cp1250"), encoding="windows-1250") == "Może być"


def test_word_documents(tmp_path):
    document = docx.Document()
    document.styles.add_style("Secret", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph("onePTABtwo RUBY ")
    paragraph.add_run("hidden").font.hidden = True
    paragraph.add_run("styled", "Secret")
    paragraph.add_run("three").font.hidden = False
    document.save(tmp_path / "a.docx")
    ruby = "<w:ruby><w:rt><w:r><w:t>reading</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>base</w:t></w:r></w:rubyBase></w:ruby>"
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        parts = {
            name.replace("document.xml", "document2.xml"): archive.read(name) for name in archive.namelist()
        }
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(b"word/document.xml", b"/word/document2.xml")
    for mark, element in ((b"PTAB", "<w:ptab/>"), (b"RUBY", ruby)):
        parts["word/document2.xml"] = parts["word/document2.xml"].replace(
            mark, f"</w:t>{element}<w:t>".encode()
        )
    assert words("a.docx", zipped(parts)) == "one two base three"


def test_a_line_end_in_an_excel_cell():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["text"], ["one_x000D_\ntwo"]):
        book.active.append(row)
    book.save(data)
    assert list(read("t.xlsx", data.getvalue()).texts.values()) == ["one\ntwo"]


def test_tsv_with_and_without_quoting():
    texts = ['"Hello," she said', '"Unclosed', "plain", 'closed"']
    raw = "id\ttext\r\n" + "".join(f"t{n}\t{text}\r\n" for n, text in enumerate(texts))
    assert list(read("t.tsv", raw).texts.values()) == texts
    assert list(read("t.tsv", 'id\ttext\na\t"""Hello,""\nshe said"\nb\t"x"\n').texts.values()) == [
        '"Hello,"\nshe said',
        "x",
    ]


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        (["Anne <surname>Brontë</surname>", "<surname>Brontë</surname>, Emily"], ["Anne Brontë", "Emily Brontë"]),
        (["<forename>A.</forename><surname>Dumas</surname><genName>fils</genName>", "<forename>A.</forename><surname>Dumas</surname>"], ["A. Dumas fils", "A. Dumas"]),
        (["<persName>Jo Roe</persName><persName>Al Doe</persName>", "Al Doe</author><author>Jo Roe"], ["Al Doe & Jo Roe"] * 2),
        (["<persName><surname>Rose</surname><forename>Gustav</forename></persName>"], ["Gustav Rose"]),
        (['<name type="full">Rossi, Ada</name><name type="short">Rossi</name>', "<name>Rossi</name><name>Rossi, Ada</name>"], ["Rossi, Ada"] * 2),
        (['<persName>Лев Толстой</persName><persName xml:lang="en">Leo Tolstoy</persName><idno>Q1</idno>'], ["Лев Толстой"]),
        (["Doe, Jo (1800-1870)", "Jo Doe", "Doe, Jo"], ["Doe, Jo"] * 3),
        (["Dumas, A. (1802-1870)", "Dumas, A. (1824-1895)"], ["Dumas, A. (1802-1870)", "Dumas, A. (1824-1895)"]),
    ],
)  # fmt: skip
def test_each_person_once_and_apart(authors, expected):
    files = {
        f"t{n}.xml": TEI.format(f"<author>{author}</author>", "word") for n, author in enumerate(authors)
    }
    assert sl.read_corpus(zipped(files)).meta.author.tolist() == expected


def test_a_tei_corpus_holds_several_texts():
    members = "".join(TEI.format(f"<author>{name}</author>", f"<p>by {name}</p>") for name in ("Roe", "Doe"))
    corpus = read(
        "all.xml", f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/>{members}</teiCorpus>'
    )
    assert dict(zip(corpus.meta.author, corpus.texts.values())) == {"Roe": "by Roe", "Doe": "by Doe"}


def test_dates_and_genre_of_published_tei(corpora, tmp_path):
    for name, member in (("samples-eltec", "ENG18910_Yeats.xml"), ("plays-de", "goethe-egmont.xml")):
        zipfile.ZipFile(corpora / f"{name}.zip").extract(member, tmp_path)
    meta = sl.read_corpus(tmp_path).meta
    assert meta.year.tolist() == [1891, 1787] and meta.printed.tolist() == [1891, 1788]
    assert meta.loc["goethe-egmont", ["premiered", "genre"]].tolist() == [1789, "Tragedy"]


def test_a_control_character_leaves_valid_files(tmp_path):
    corpus = sl.Corpus({f"a\x01{n}_x": "one two " * n + "three" for n in (1, 2, 3)})
    d = sl.distances(sl.count(corpus))
    sl.export(d, tmp_path / "d.xlsx")
    assert openpyxl.load_workbook(tmp_path / "d.xlsx").active["B1"].value == "a_x0001_1_x"
    for ax in (sl.plot.dendrogram(d, title="\x02"), sl.plot.projection(sl.mds(d)), sl.plot.heatmap(d)):
        assert ElementTree.parse(sl.plot.save(ax, tmp_path / "f.svg")[0]).getroot().tag.endswith("svg")


@pytest.mark.parametrize(("n_verse", "form"), [(9, "verse"), (5, "mixed"), (1, "prose")])
def test_the_form_of_a_play_is_that_of_its_speeches(n_verse, form):
    speeches = "<sp><l>One line</l><l>and another</l></sp>" * n_verse + "<sp><p>Plain words</p></sp>" * (
        10 - n_verse
    )
    corpus = read("doe_play.xml", f"<TEI><text><body>{speeches}</body></text></TEI>")
    assert corpus.meta.form.item() == form
