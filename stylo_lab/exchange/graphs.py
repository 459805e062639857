"""Networks for Gephi and trees in Newick."""

from pathlib import Path

import pandas as pd

from ..core.files import PathLike, write_text
from ..core.metadata import meta_of
from ..exploring.consensus import Node, Tree, tree_from
from .spreadsheets import export


def write_gephi(network: pd.DataFrame, folder: PathLike) -> None:
    """Write NODES.csv and EDGES.csv, in stylo's layout, from `sl.consensus_network`."""
    authors = meta_of(network)["author"]
    nodes = {"Id": range(len(network)), "Label": network.index, "Classes": authors.to_numpy()}
    export(
        pd.DataFrame(nodes | {"Group": pd.factorize(authors)[0] + 1}),
        Path(folder, "NODES.csv"),
        for_excel=False,
    )
    sources, targets = network.to_numpy().nonzero()
    edges = {"Source": sources, "Target": targets, "Weight": network.to_numpy()[sources, targets]}
    export(pd.DataFrame(edges | {"Type": "undirected"}), Path(folder, "EDGES.csv"), for_excel=False)


def write_newick(tree: Tree | pd.DataFrame, path: PathLike, *, method: str = "ward") -> None:
    """Write a consensus tree with its support values, or the dendrogram of a distance matrix."""
    whole = tree if isinstance(tree, Tree) else tree_from(tree, method)
    parts: list[str] = []
    pending: list[str | tuple[Node, float]] = [(whole.root, whole.root.height)]
    while pending:  # no recursion: single linkage can nest thousands deep
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        node, above = item
        length = "" if node is whole.root or isinstance(tree, Tree) else f":{above - node.height!r}"
        if node.children:
            support = "" if node.support is None else f"{node.support:g}"
            inner = [step for child in node.children for step in (",", (child, node.height))][1:]
            pending += reversed(["(", *inner, f"){support}{length}"])
        else:
            parts.append("'" + str(node.name).replace("'", "''") + "'" + length)
    write_text(path, "".join(parts) + ";\n")
