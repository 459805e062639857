"""Part-of-speech tags from spaCy, an optional extra."""

from typing import Any

from ..core.corpus import Corpus, Texts, require_corpus
from ..core.parallel import progress
from ..core.recording import note, recorded
from ..core.text import Text, Tokens, strings
from ..core.words import straighten

_PIECE_CHARACTERS = 100_000


@recorded
def tag(corpus: Corpus, *, model: Any = "en_core_web_sm") -> Corpus:
    """Give each word its part of speech, so that `sl.count(corpus, "pos")` can count those.

    It needs spaCy and one of its models; docs/fingerprints.md says how to install them.

    Parameters
    ----------
    corpus : Corpus
        The texts.
    model : str or spaCy model
        The name or folder of a model for the texts' language, or one that you have loaded.

    Returns
    -------
    Corpus
        The texts with universal tags such as NOUN and ADP, and one space for any white space.

    References
    ----------
    spaCy, by Explosion; the tags are those of Universal Dependencies.

    Examples
    --------
    >>> tagged = sl.tag(sl.Corpus({"dog": "The old dog slept."}))
    >>> sl.count(tagged, "pos", 5).features.tolist()
    ['DET ADJ NOUN VERB PUNCT']
    """
    require_corpus(corpus, "Tagging")
    try:
        import spacy

        tagger = model if callable(model) else spacy.load(model, exclude=["parser", "ner", "lemmatizer"])
    except (ImportError, OSError) as error:
        raise RuntimeError(
            f"Tagging needs spaCy and its model {model!r}. Run `pip install spacy`, "
            f"then `python -m spacy download {model}`."
        ) from error
    about = getattr(tagger, "meta", {})
    note(tagger="{lang}_{name}".format_map(about) if about else "own")
    texts = {}
    for name in progress(corpus.texts, "Tagging", len(corpus)):
        # Line wraps would become tokens and change their neighbours' tags.
        text = " ".join(corpus.texts[name].split())
        found: list[tuple[int, str]] = []
        start = 0
        while start < len(text):
            end = text.find(" ", start + _PIECE_CHARACTERS) + 1 or len(text)
            found += [(start + token.idx, token.pos_) for token in tagger(straighten(text[start:end]))]
            start = end
        if not any(label for _, label in found):
            raise ValueError(f"The model gave no part-of-speech tags for {name!r}.")
        starts, labels = zip(*found)
        texts[name] = Text(text, {"pos": Tokens.of(strings(labels), starts)})
    return Corpus(Texts(texts), corpus.meta, notes=corpus.notes)
