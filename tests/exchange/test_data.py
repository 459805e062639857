import functools
import hashlib
import http.server
import json
import runpy
import threading
import zipfile
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
import regex
from files import DATA_FOLDER

import stylo_lab as sl
from stylo_lab.exchange import downloads

RECIPES = runpy.run_path(Path(__file__).parents[2] / "scripts" / "build_data.py")["RECIPES"]


def manifest(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("manifest.json")


@pytest.mark.slow
@pytest.mark.parametrize("corpus", [name for name in RECIPES if name != "federalist-pos"])
def test_bundled_tables_equal_a_fresh_count(corpora, corpus, tmp_path):
    for name, fresh in RECIPES[corpus]():
        stored = sl.load_counts(name)
        assert list(stored.features) == list(fresh.features), name
        assert (stored.matrix != fresh.matrix).nnz == 0, name
        assert stored.lengths.equals(fresh.lengths) and stored.settings == fresh.settings
        fresh.save(tmp_path / name)
        assert manifest(tmp_path / name) == manifest(next(DATA_FOLDER.glob(f"counts/*/{name}.counts")))
        pd.testing.assert_frame_equal(stored.meta, fresh.meta)


def test_the_bundled_tags_are_the_tagger_s(corpora):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy and its model en_core_web_sm")
    fresh = sl.count(
        sl.tag(sl.fetch_corpus("federalist").subset(["federalist_10", "federalist_78"])), "pos"
    ).frame()
    stored = sl.load_counts("federalist-pos1").subset(fresh.index).frame()
    # A neural tagger may settle a near tie differently on another processor.
    assert fresh.sub(stored, fill_value=0).abs().to_numpy().sum() <= 4


def test_the_english_table_equals_a_plain_count_of_the_files(corpora, english):
    table = english.frame()
    with zipfile.ZipFile(corpora / "refcor-en.zip") as archive:
        for name in archive.namelist()[::8]:
            row = table.loc[name.removesuffix(".txt")]
            assert row[row > 0].to_dict() == Counter(regex.findall(r"\p{L}+", archive.read(name).decode()))


def test_the_bundle_is_at_most_20_mb():
    assert sum(path.stat().st_size for path in DATA_FOLDER.rglob("*") if path.is_file()) <= 20e6


def test_the_manifests_describe_the_corpora(corpora):
    for name, manifest in json.loads((DATA_FOLDER / "downloads.json").read_text("utf-8")).items():
        with zipfile.ZipFile(corpora / f"{name.replace('federalist', 'federalist-source')}.zip") as archive:
            assert manifest["sha256"] == {
                n: hashlib.sha256(archive.read(n)).hexdigest() for n in archive.namelist()
            }


def test_the_downloaded_federalist_is_cut_into_the_same_papers(corpora):
    ours, theirs = (
        downloads.federalist_papers(corpora / "federalist-source.zip"),
        sl.fetch_corpus("federalist"),
    )
    assert [text.split() for text in ours.texts.values()] == [text.split() for text in theirs.texts.values()]
    assert list(ours.meta.author) == list(theirs.meta.author)


def test_downloads_are_checked_and_cached(tmp_path, monkeypatch):
    served = tmp_path / "served"
    served.mkdir()
    (served / "Müller, A_Ein [Buch].txt").write_bytes(b"ein Buch")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    monkeypatch.delenv("STYLO_LAB_CORPORA", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(downloads, "find_bundled", lambda _: tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        manifests = {
            name: {"url": url, "sha256": {"Müller, A_Ein [Buch].txt": hashlib.sha256(content).hexdigest()}}
            for name, content in (("good", b"ein Buch"), ("altered", b"kein Buch"))
        }
        (tmp_path / "downloads.json").write_text(json.dumps(manifests), encoding="utf-8")
        assert dict(sl.fetch_corpus("good", cache=tmp_path).texts) == {"Müller, A_Ein [Buch]": "ein Buch"}
        with pytest.raises(ValueError, match="SHA256"):
            sl.fetch_corpus("altered", cache=tmp_path)
        server.shutdown()
    assert len(sl.fetch_corpus("good", cache=tmp_path)) == 1
    with pytest.raises(ConnectionError, match="STYLO_LAB_CORPORA"):
        sl.fetch_corpus("good", cache=tmp_path / "empty")
