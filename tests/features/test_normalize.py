# ruff: noqa: E501 - the tables of cases read best with a case on each line
import pytest
from files import folder
from hypothesis import given
from hypothesis import strategies as st

import stylo_lab as sl
from stylo_lab.reading import gathering


def normalized(text, spelling):
    return sl.normalize(sl.Corpus({"t": text}), spelling=spelling).texts["t"]


@pytest.mark.parametrize(
    ("spelling", "old", "new"),
    [
        ("early-modern", "I haue lou'd thée, & VVill doe so vpon my selfe", "i have loved thee, and will do so upon myself"),
        ("early-modern", "Ioy, iustice, ladie, warre, musicke, businesse, cōmon", "joy, justice, lady, war, music, business, common"),
        ("early-modern", "Ile, I'le, youle, thats, King's, heau'n", "i'll, i'll, you'll, that's, king's, heaven"),
        ("early-modern", *["the thee of off on one to too her here us use not note hath has ye you em them"] * 2),
        ("latin", "Vt JAM vīdit Cæsar, quum adfert inlustris conpono", "ut iam uidit caesar, cum affert illustris compono"),
        ("latin", *["in ad ante inter adeo"] * 2),
        ("greek", "Καὶ καί ἄνθρωπός τις λόγοϲ τῶι δ᾽ ἢ ἡ", "καί καί ἄνθρωπος τις λόγος τῷ δ᾽ ἤ ἡ"),
        ("turkish", "İçin IŞIK ışık", "için ışık ışık"),
        ({"haue": "have", "u": "you", "&": "and", "to morrow": "tomorrow"}, "Haue u, HAUE & vnhaue To morrow", "Have you, HAVE and vnhaue tomorrow"),
        ({"ß": "ss", "*ey": "*ei", "th*": "t*"}, "daß sey Thun eye Rath", "dass sei Tun eye Rath"),
    ],
)  # fmt: skip
def test_spellings(spelling, old, new):
    assert normalized(old, spelling) == new == normalized(new, spelling)


@pytest.mark.parametrize(
    ("spelling", "words"),
    [
        ("early-modern", "o' o oh don hem 'hem 'em ore dye lets beest doest nere heele ille yele yell fil'd filled"),
        ("early-modern", "frier prise corse bould tee sine dane foy thē"),
        ("early-modern", "on's in's for's man's let's wo'd co'd wou'd shou'd by'r of't keep't don't sh'as ha's ha' 'has d'ee"),
        ("early-modern", "i'th i'the o'th a'th y'are you're th'art thou'rt e're e'er nev'r ev'ry know'st be'st w'are"),
        ("latin", "atque adria adrianus adrastus obque subito"),
        ("greek", "νηϊ νῃ νηΐ ἐΰ τις τίς τι τί ὅσ᾽ ὅς πᾶσ᾽ σ᾽ οὔτ'ἐγώ"),
    ],
)  # fmt: skip
def test_a_word_never_becomes_another(spelling, words):
    assert normalized(words, spelling) == words


@pytest.mark.parametrize(
    ("spelling", "old", "new"),
    [
        ("early-modern", "heer's toth byth ne'r vpon't giu't lou'st hee'd th'ayre keepe't", "here's to'th by'th ne'er upon't giv't lov'st he'd th'air keep't"),
        ("early-modern", "frõ frō vpõ whẽ cõmaund", "from from upon when command"),
        ("early-modern", "vse chast prest tost theame doate daies mercie", "use chaste pressed tossed theme dote days mercy"),
        ("early-modern", "to morow, hir selfe", "tomorrow, herself"),
        ("latin", "adque adqui adquiro adgnosco adgredior adnuo obfero obcido submitto Cǣsar", "atque atqui acquiro agnosco aggredior annuo offero occido summitto caesar"),
        ("greek", "τὶς τὶ τινὲς ΛΟΓΟΣ ΛΟΓΟϹ λόγοσ πρωῒ", "τις τι τινές λογος λογος λόγος πρωΐ"),
    ],
)  # fmt: skip
def test_an_old_form_becomes_the_same_word(spelling, old, new):
    assert normalized(old, spelling) == new == normalized(new, spelling)


def test_normalizing_the_plays_again_changes_nothing(corpora):
    once = sl.normalize(sl.read_corpus(corpora / "plays-en.zip"), "early-modern")
    twice = sl.normalize(once, "early-modern")
    assert [name for name in once.texts if once.texts[name] != twice.texts[name]] == []


def test_one_feature_for_turkish_i():
    assert sl.count(sl.Corpus({"t": "İçin için"}), lowercase=True).features.tolist() == ["için"]


@pytest.mark.parametrize(
    "content",
    [
        "haue,have\nvp,up",
        "\ufeffOld;New;\r\nhaue ; have;\r\n;;\r\nvp;up;\r\n",
        "# mine\nhaue have\nvp up\n",
        "haue\thave\r\nvp\tup".encode("utf-16"),
    ],
)
def test_a_mapping_from_a_file(tmp_path, content):
    result = sl.normalize(
        sl.Corpus({"t": "haue vp old"}), spelling=folder(tmp_path, {"m.csv": content}) / "m.csv"
    )
    assert result.texts["t"] == "have up old" and "{'haue': 'have', 'vp': 'up'}" in sl.code(result)


@pytest.mark.parametrize(
    ("content", "message"),
    [("haue\nvp", "two columns"), ("a,b\na,c", "row 2.*already"), ("a,b\nc,d\ne", "row 3")],
)
def test_a_bad_mapping_names_its_row(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        normalized("a", folder(tmp_path, {"m.csv": content}) / "m.csv")


@given(
    st.lists(
        st.sampled_from(["haue", "Haue", "have", "vp", "businesse", "&", "Ile", "é,", "my selfe", "𝒜"]),
        max_size=12,
    )
)
def test_the_concordance_shows_the_original_words(words):
    corpus = sl.normalize(
        sl.Corpus({"a_1": " ".join(["so", *words, "haue"]), "a_2": "& haue"}), "early-modern"
    )
    expected = [word for word in [*words, "haue", "haue"] if word.lower() in ("haue", "have")]
    for form in (corpus, sl.sample(corpus, 1), sl.join(corpus), sl.normalize(corpus, {"so": "thus"})):
        assert (
            sl.concordance(form, "have").word.tolist()
            == sl.concordance(form, "haue").word.tolist()
            == expected
        )


def test_tags_and_texts_on_disk_follow(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "HELD_IN_MEMORY_CHARACTERS", 0)
    corpus = sl.normalize(
        sl.read_corpus(folder(tmp_path, {"a.txt": "businesse\tN\nhee\tP\ngoe\tV\n"})), "early-modern"
    )
    assert corpus.texts["a"] == "business he go" and sl.concordance(corpus, "he").left.item() == "businesse"
    assert sl.count(sl.sample(corpus, 1), "pos").frame().idxmax(axis=1).tolist() == ["N", "P", "V"]


@pytest.mark.parametrize(
    ("one", "other", "call"),
    [
        ("the and of that haue ", "the and of that have ", '"early-modern"'),
        ("et in non est uel ", "et in non est vel ", '"latin"'),
        ("καὶ καί δὲ τὸ ", "καὶ δὲ τὸ ", '"greek"'),
        ("der die und sey ", "der die und sei ", '{"sey": "sei"}'),
    ],
)
def test_the_check_names_the_call(one, other, call):
    corpus = sl.Corpus({"a_1": one * 9, "a_2": other * 10})
    advice = sl.check_corpus(corpus)["cure"]["(corpus)"]
    assert f"sl.normalize(corpus, spelling={call})" in advice
    assert "(corpus)" not in sl.check_corpus(sl.normalize(corpus, spelling=eval(call))).index


def test_old_spelling_no_longer_divides_the_playwrights(corpora):
    plays = sl.read_corpus(corpora / "plays-en.zip")
    counts = sl.count(
        sl.normalize(plays.subset(~plays.meta.author.str.contains("&")), spelling="early-modern")
    )
    assert len(counts) == 54 and sl.sweep(counts, n_mfw=[500, 1000, 2000]).ari.mean() >= 0.85
    middleton = counts.meta.author == "Thomas Middleton"
    assert (
        sl.cluster(sl.distances(counts, n_mfw=1000))[middleton].nunique() == 1
        and "haue" not in counts.features
    )


def test_questioned_texts_are_spelled_like_the_known():
    texts = {
        f"{author}_{n}": f"{words} {'x' * n} " * 30
        for author, words in (("a", "haue vp"), ("b", "goe hee"))
        for n in (1, 2)
    }
    known, asked = sl.normalize(sl.Corpus(texts), "early-modern"), sl.Corpus({"q": "haue vp vp " * 30})
    assert sl.attribute(known, asked).scores.equals(
        sl.attribute(known, sl.normalize(asked, "early-modern")).scores
    )
    with pytest.raises(ValueError, match="sl.normalize on both"):
        sl.distances(sl.count(known), reference=sl.load_counts("refcor-en"))


def test_pronouns():
    for language, pronoun, other in (("en", "She", "the"), ("fr", "elle", "la"), ("de", "ihm", "der")):
        features = sl.select(sl.load_counts(f"refcor-{language}"), stop_words=sl.pronouns(language)).features
        assert pronoun not in features and other in features


@pytest.mark.parametrize(
    ("language", "listed", "ambiguous"),
    [
        ("en", "thee herself", "mine"),
        ("fr", "on s sa", "le les son ton tiens"),
        ("de", "seine euern", "sein meinen"),
        ("nl", "hij mijzelf", "zijn het haar"),
        ("es", "lo le", "la los consigo"),
        ("it", "li ne glielo", "lo gli le"),
        ("la", "is eius ejus ille illorum ipse vos uos", "eo"),
    ],
)
def test_pronouns_leave_ambiguous_words_in_the_text(language, listed, ambiguous):
    pronouns = set(sl.pronouns(language))
    assert pronouns >= set(listed.split())
    assert pronouns.isdisjoint(ambiguous.split())
