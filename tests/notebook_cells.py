"""The bundled notebooks, and the parts of one that a test needs to run."""

import symtable

import nbformat
from files import NOTEBOOK_FOLDER

NOTEBOOKS = sorted(path.stem for path in NOTEBOOK_FOLDER.glob("*.ipynb"))


def read_notebook(name):
    return nbformat.read(NOTEBOOK_FOLDER / f"{name}.ipynb", 4)


def read_code_cells(name):
    return [cell for cell in read_notebook(name).cells if cell.cell_type == "code"]


def find_used_names(cell):
    """Find the notebook's variables that a cell reads or sets, inside its functions too."""
    names = set()
    tables = [symtable.symtable(cell.source, "cell", "exec")]
    while tables:
        table = tables.pop()
        names |= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
        tables += table.get_children()
    return names


def find_assigned_names(cell):
    table = symtable.symtable(cell.source, "cell", "exec")
    return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}


def select_dependent_cells(cells, parameters):
    """Select the cells that follow from any of these parameters. The rest cannot change with them."""
    reached = set(parameters)
    dependent = []
    for cell in cells[1:]:
        if find_used_names(cell) & reached:
            dependent.append(cell)
            reached |= find_assigned_names(cell) - {"sl", "pd", "record"}
    return dependent


def add_needed_cells(cells, wanted):
    """Add to the wanted cells the parameters, the steps of a study, and all that these need to run."""
    needed = set()
    kept = []
    for cell in reversed(cells):
        used = find_used_names(cell)
        assigned = find_assigned_names(cell)
        if cell in wanted or cell is cells[0] or assigned & needed or "study" in used:
            kept.insert(0, cell)
            needed |= used - assigned
    return kept
