import pandas as pd
import synthetic

import stylo_lab as sl


def test_text_in_a_column_of_numbers_is_flagged():
    table = pd.DataFrame({"text": list("abcd"), "year": ["1890", "c. 1895", "1900", "1901"]})
    assert list(sl.check_corpus(sl.read_corpus(table))["flags"].str.contains("year is not")) == [
        False,
        True,
        False,
        False,
    ]


def test_the_corpus_check_flags_what_it_should_and_no_more():
    texts = dict(synthetic.corpus(words=3000).texts)
    texts["a00_short"] = synthetic.corpus(words=300, seed=5).texts["a00_w00"]
    texts["a01_copy"] = "A new preface. " + texts["a01_w00"].upper().replace(" ", ",\n")[:-500]
    texts["a02_foreign"] = synthetic.corpus(words=3000, seed=6).texts["a00_w00"].replace(" ", "x ")
    texts["a02_chinese"] = "今天天气很好，我们去公园散步。" * 10
    texts["solo_1"] = synthetic.corpus(words=3000, seed=7).texts["a00_w00"] + " cafÃ©"
    flags = sl.check_corpus(sl.Corpus(texts))["flags"]
    expected = {
        "a00_short": ["short"],
        "a01_copy": ["near-duplicate of a01_w00"],
        "a01_w00": ["near-duplicate of a01_copy"],
        "a02_foreign": ["odd language"],
        "a02_chinese": ["odd script", "no spaces"],
        "solo_1": ["only text", "encoding"],
    }
    assert set(flags.index[flags != ""]) == set(expected)
    assert all(remark in flags[name] for name, remarks in expected.items() for remark in remarks)
