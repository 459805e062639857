"""The checkout's own folders, and small corpora on disk."""

import io
import zipfile
from pathlib import Path

DATA_FOLDER = Path(__file__).parents[1] / "data"
NOTEBOOK_FOLDER = Path(__file__).parents[1] / "notebooks"

TEI = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>{}</titleStmt></fileDesc></teiHeader>'
    "<text><front><p>front</p></front><body>{}</body></text></TEI>"
)


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
