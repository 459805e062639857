"""The page of the texts: uploads add, the table corrects, and the names and the sheet can be read otherwise."""

import pytest
from files import folder
from pages import correct, download_report, make_case, open_page, press, read_page, upload

import stylo_lab as sl

TEXTS = "00_your_texts"
WORDS = list(make_case(seed=3).values())


@pytest.fixture
def study(tmp_path):
    texts = open_page(tmp_path, TEXTS)
    upload(texts, "first.zip", {f"mine/{name}": text for name, text in make_case().items()}, adds=True)
    return texts


def list_authors(study):
    return study["everything"].meta.author.fillna("?").to_dict()


def test_an_upload_adds_and_keeps_the_corrections_and_the_way_back(study):
    correct(study, ["a00_w00", "a00_w01"], author="Zoë", year="1851")
    before = list_authors(study)
    upload(study, "doe_sea.txt", WORDS[0].encode(), adds=True)
    upload(study, "more.zip", {"Desktop/more/doe_hill.txt": WORDS[1]}, adds=True)
    upload(study, "others.zip", {"background/poe_raven.txt": WORDS[5]}, adds=True)
    assert list_authors(study) == before | {"doe_sea": "doe", "doe_hill": "doe", "poe_raven": "poe"}
    assert list(study["background"].texts) == ["poe_raven"] and study["known"].meta.year["a00_w01"] == 1851
    study.views["the texts"].controls["texts_in_use"].label = "Your texts: first.zip"
    assert list_authors(study) == before


def test_a_file_of_the_same_name_takes_the_earlier_ones_place_and_that_is_said(study):
    upload(study, "a00_w00.txt", WORDS[0].encode(), adds=True)
    assert len(study["corpus"]) == 12 and study["corpus"].texts["a00_w00"] == WORDS[0]
    assert "have replaced &#x27;a00_w00.txt" in study.views["the choice"].status.value


def test_folders_and_sheets_keep_their_authors_when_more_are_added(tmp_path):
    source = folder(tmp_path / "texts", {"all/Roe/sea.txt": WORDS[0], "all/Doe/hill.txt": WORDS[4]})
    sl.open_study(tmp_path / "study", source=source)
    page = open_page(tmp_path / "study", TEXTS)
    upload(page, "poe.zip", {"Poe/The_Raven.txt": WORDS[8]}, adds=True)
    assert list_authors(page) == {"sea": "Roe", "hill": "Doe", "The_Raven": "Poe"}
    assert len(list(source.rglob("*.txt"))) == 2

    upload(page, "one.zip", {"x.txt": WORDS[0], "metadata.csv": "file,author\nx,Roe"})
    upload(page, "two.zip", {"y.txt": WORDS[4], "metadata.csv": "file,author\ny,Doe"}, adds=True)
    assert list_authors(page) == {"x": "Roe", "y": "Doe"}


def test_a_pasted_text_is_questioned_whatever_the_other_files_are_like(tmp_path):
    page = open_page(tmp_path, TEXTS)
    upload(page, "old.zip", {"Sea_Roe.txt": "café au lait".encode("cp1252"), "Hill_Doe.txt": WORDS[0]})
    page.views["the texts"].controls["encoding"].value = "windows-1252"
    page.views["the texts"].controls["author_from"].label = "author last: Sea_Roe"
    assert "so “Hill_Doe” is by Doe" in read_page(page)
    paste = page.views["the paste"]
    paste.controls["title"].value = "../a letter"
    paste.controls["words"].value = "Zoë wrote this."
    press(paste, "Add this text")
    assert dict(page["questioned"].texts) == {"unknown_a-letter": "Zoë wrote this."}
    assert list_authors(page) == {"Hill_Doe": "Doe", "Sea_Roe": "Roe", "unknown_a-letter": "?"}


def test_the_sheets_own_columns_can_be_chosen(study):
    sheet = "Datei;Autor;Jahr\nx;Roe;1850\ny;Doe;1860"
    upload(study, "german.zip", {"x.txt": WORDS[0], "y.txt": WORDS[4], "metadata.csv": sheet})
    study.views["the texts"].controls["author_column"].value = "autor"
    study.views["the texts"].controls["year_column"].value = "jahr"
    assert study["known"].meta[["author", "year"]].to_numpy().tolist() == [["Roe", 1850], ["Doe", 1860]]


def test_a_correction_can_be_undone_and_a_copy_declared_none(study):
    correct(study, "a00_w00", author="Zoë", role="left out")
    correct(study, "a00_w00")
    assert study["known"].meta.author["a00_w00"] == "a00"
    upload(study, "a00_again.txt", make_case()["a00_w00.txt"].encode(), adds=True)
    (copy,) = study["known"].meta.copy_of.dropna().index
    correct(study, copy, copy_of="")
    assert study["known"].meta.copy_of.isna().all() and study["known"].meta.work.is_unique


def test_a_folded_view_is_computed_when_it_is_opened(study, tmp_path, monkeypatch):
    calls = []
    second_opinions = sl.second_opinions
    monkeypatch.setattr(sl, "cached", lambda function: function)
    monkeypatch.setattr(sl, "second_opinions", lambda result: calls.append(1) or second_opinions(result))
    page = open_page(tmp_path, "08_who_wrote_this", unfolded=False)
    on_show = read_page(page).lower()
    assert not calls and not any(term in on_show for term in ("ridge", "centroid", "cllr", "log10"))
    page.views["opinions"].fold.selected_index = 0
    assert calls == [1] and "dissent" in read_page(page)


@pytest.mark.parametrize(
    "name", ["08_who_wrote_this", "11_did_this_person_write_it", "12_who_wrote_which_part"]
)
def test_a_page_without_a_questioned_text_says_so_once_and_stays_out_of_the_report(study, tmp_path, name):
    correct(study, "unknown_letter", role="left out")
    page = open_page(tmp_path, name, unfolded=False)
    assert read_page(page).count("No text is questioned") == 1 and "no answer" not in read_page(page)
    assert "is questioned" not in download_report(page)


def test_trends_and_breaks_outlast_a_background_that_cannot_serve(tmp_path):
    files = {f"roe_{1850 + number}_tale.txt": text for number, text in enumerate(WORDS[:10])}
    files |= {"background/doe_sea.txt": WORDS[10], "background/poe_hill.txt": WORDS[11]}
    files["unknown_book.txt"] = " ".join(make_case(seed=4).values())
    upload(open_page(tmp_path, TEXTS), "career.zip", files)
    trends = open_page(tmp_path, "14_when_was_it_written").views["trends"]
    assert len(trends.figure) == 20 and "The background is not used" in trends.parts[-1]
    band = open_page(tmp_path, "12_who_wrote_which_part").views["band"]
    assert band.figure is not None and "add known texts by two candidates" in band.parts[-1]
