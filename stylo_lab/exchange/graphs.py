"""Networks for Gephi and trees in Newick."""

from pathlib import Path

import pandas as pd

from ..core.files import PathLike, write_text
from ..core.result_meta import get_meta
from ..exploring.trees import Node, Tree, make_tree
from .spreadsheets import export


def write_gephi(network: pd.DataFrame, folder: PathLike, *, meta: pd.DataFrame | None = None) -> None:
    """Write a network for Gephi, in stylo's layout.

    Parameters
    ----------
    network : DataFrame
        The result of `sl.consensus_network`.
    folder : str or Path
        Where NODES.csv and EDGES.csv go.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Examples
    --------
    >>> sl.write_gephi(sl.consensus_network(sl.load_counts("irish")), "gephi")
    >>> Path("gephi/EDGES.csv").read_text().split()[0]
    'Source,Target,Weight,Type'
    """
    authors = get_meta(network, meta)["author"]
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
    """Write a tree in Newick format, for programs such as FigTree.

    Parameters
    ----------
    tree : Tree or DataFrame
        A consensus tree, which is written with its support values; or distances, whose dendrogram is written
        with its branch lengths.
    path : str or Path
        The file to write. An old one is replaced only once the new one is complete.
    method : str
        How a dendrogram joins its branches; see `sl.linkage`.

    Examples
    --------
    >>> sl.write_newick(sl.distances(sl.load_counts("irish")), "tree.nwk")
    >>> Path("tree.nwk").read_text().count(",")
    24
    """
    whole = tree if isinstance(tree, Tree) else make_tree(tree, method)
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
