import pytest

import stylo_lab as sl

CONLLU = [
    ("1", "Il", "PRON"),
    ("2", "vient", "VERB"),
    ("3-4", "du", "_"),
    ("3", "de", "ADP"),
    ("4", "le", "DET"),
    ("5", "sud", "NOUN"),
]


TAGGED = {
    "a_1.conllu": "# text = Il vient du sud\n"
    + "".join(f"{i}\t{form}\t_\t{tag}" + "\t_" * 6 + "\n" for i, form, tag in CONLLU),
    "a_1.xml": "<TEI><text><body><s>"
    + "".join(f'<w pos="{t}">{w}</w>' for _, w, t in CONLLU if t != "_")
    + "</s></body></text></TEI>",
}


@pytest.mark.parametrize("name", TAGGED)
def test_tags_from_files_survive_sampling(tmp_path, name):
    (tmp_path / name).write_text(TAGGED[name])
    corpus = sl.read_corpus(tmp_path)
    assert corpus.texts["a_1"] in ("Il vient du sud", "Il vient de le sud")
    assert set(sl.count(corpus, "pos", 2).features) == {"PRON VERB", "VERB ADP", "ADP DET", "DET NOUN"}
    assert list(sl.count(sl.sample(corpus, 2, n_samples=1), "pos", 2).features) == ["PRON VERB"]


def test_the_real_tagger():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy and its model en_core_web_sm")
    tagged = sl.tag(sl.Corpus({"t": "The old dog\nchased the postman."}))
    assert list(sl.count(tagged, "pos", 7).features) == ["DET ADJ NOUN VERB DET NOUN PUNCT"]
