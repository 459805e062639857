"""Part-of-speech tags from spaCy, an optional extra."""

from typing import Any

from ..core.corpus import Corpus, Texts, require_corpus
from ..core.parallel import progress
from ..core.words import straighten

_PIECE_CHARACTERS = 100_000


def tag(corpus: Corpus, *, model: Any = "en_core_web_sm") -> Corpus:
    """The corpus with universal part-of-speech tags, for `count(unit="pos")`.

    model: the name or folder of a spaCy model, or a loaded one.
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
    texts, tags = {}, {}
    for name in progress(corpus.texts, "Tagging", len(corpus)):
        # Line wraps would become tokens and change their neighbours' tags.
        text = texts[name] = " ".join(corpus.texts[name].split())
        found: list[tuple[int, str]] = []
        start = 0
        while start < len(text):
            end = text.find(" ", start + _PIECE_CHARACTERS) + 1 or len(text)
            found += [(start + token.idx, token.pos_) for token in tagger(straighten(text[start:end]))]
            start = end
        if not any(label for _, label in found):
            raise ValueError(f"The model gave no part-of-speech tags for {name!r}.")
        tags[name] = found
    return Corpus(Texts(texts), corpus.meta, tags=tags, notes=corpus.notes)
