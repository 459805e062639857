"""Part-of-speech tags from spaCy, an optional extra."""

from dataclasses import replace
from typing import Any

from ..core.corpus import Corpus, Texts, require_corpus
from ..core.parallel import progress
from ..core.recording import note, recorded
from ..core.text import annotations_from
from ..core.words import straighten
from .tokens import characters_of

_PIECE_CHARACTERS = 100_000


@recorded
def tag(corpus: Corpus, *, model: Any = "en_core_web_sm") -> Corpus:
    """Give each word its part of speech and its lemma, for `sl.count(corpus, "pos")` or `"lemma"`.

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
        The texts with universal tags such as NOUN and ADP, and with lemmas if the model gives them.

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

        tagger = model if callable(model) else spacy.load(model, exclude=["parser", "ner"])
    except (ImportError, OSError) as error:
        raise RuntimeError(
            f"Tagging needs spaCy and its model {model!r}. Run `pip install spacy`, "
            f"then `python -m spacy download {model}`."
        ) from error
    about = getattr(tagger, "meta", {})
    note(tagger="{lang}_{name}".format_map(about) if about else "own")
    texts = {}
    for name, text in progress(corpus.texts.records.items(), "Tagging", len(corpus)):
        # Line wraps would become tokens and change their neighbours' tags.
        (characters,) = characters_of([content := text.read()], only_letters=False)
        plain, found, start = " ".join(content.split()), [], 0
        while start < len(plain):
            end = plain.find(" ", start + _PIECE_CHARACTERS) + 1 or len(plain)
            found += [
                (characters.starts[start + token.idx], token.pos_, token.lemma_)
                for token in tagger(straighten(plain[start:end]))
            ]
            start = end
        if "pos" not in (annotations := annotations_from(found)):
            raise ValueError(f"The model gave no part-of-speech tags for {name!r}.")
        texts[name] = replace(text, annotations=annotations)
    return Corpus(Texts(texts), corpus.meta, notes=corpus.notes)
