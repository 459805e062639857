"""Part-of-speech tags from spaCy, an optional extra."""

from dataclasses import replace
from typing import Any

from ..core.characters import straighten
from ..core.corpus import Corpus, require_corpus
from ..core.progress import show_progress
from ..core.recording import describe, recorded
from ..core.tokens import Tokens, make_annotations
from .splitting import locate_characters

_PIECE_CHARACTERS = 100_000


def _load_tagger(model: Any) -> Any:
    try:
        import spacy

        return model if callable(model) else spacy.load(model, exclude=["parser", "ner"])
    except (ImportError, OSError) as error:
        raise RuntimeError(
            f"Tagging needs spaCy and its model {model!r}. Run `pip install spacy`, "
            f"then `python -m spacy download {model}`."
        ) from error


def _annotate(content: str, tagger: Any) -> dict[str, Tokens]:
    # Line wraps would become tokens and change their neighbours' tags.
    unwrapped = straighten(" ".join(content.split()))
    (characters,) = locate_characters([content], only_letters=False)
    tokens = []
    start = 0
    while start < len(unwrapped):
        end = unwrapped.find(" ", start + _PIECE_CHARACTERS) + 1 or len(unwrapped)
        for token in tagger(unwrapped[start:end]):
            tokens.append((characters.starts[start + token.idx], token.pos_, token.lemma_))
        start = end
    return make_annotations(tokens)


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
    tagger = _load_tagger(model)
    about = getattr(tagger, "meta", {})
    tagger_name = f"{about['lang']}_{about['name']}" if about else "own"
    sentence = f"We tagged parts of speech with the spaCy model {tagger_name}."
    describe(sentence, caption=f"tagged by {tagger_name}", tagger=tagger_name)
    records = {}
    for name, text in show_progress(corpus.texts.records.items(), "Tagging"):
        annotations = _annotate(text.read(), tagger)
        if "pos" not in annotations:
            raise ValueError(f"The model gave no part-of-speech tags for {name!r}.")
        records[name] = replace(text, annotations=annotations)
    return corpus.derive(records, corpus.meta, corpus.notes)
