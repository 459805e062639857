"""CoNLL-U: running text with its universal part-of-speech tags."""

from .document import Document, Writer


def read_conllu(text: str, name: str, shown: str) -> Document:
    writer = Writer()
    spelled_until = 0  # the parts of a contraction such as "du" have tags, but no spelling of their own
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            spelled_until = 0
            writer.separate("\n")
            continue
        if line.startswith("#"):
            continue
        fields = line.split("\t")
        if len(fields) < 10 or not fields[0].replace("-", "").replace(".", "").isdecimal():
            raise ValueError(
                f"{shown!r}, line {number}: CoNLL-U has a token number and 9 more fields, with tabs."
            )
        identifier, form, _, universal, specific = fields[:5]
        if "." in identifier:
            continue
        if "-" in identifier:
            spelled_until = int(identifier.partition("-")[2])
        else:
            if (tag := specific if universal == "_" else universal) != "_":
                writer.mark(tag)
            if int(identifier) <= spelled_until:
                continue
        writer.write(form if "SpaceAfter=No" in fields[9] else form + " ")
    return writer.document(name)
