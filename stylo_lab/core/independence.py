"""Which texts are independent of each other. Every score, test and fold asks here."""

import pandas as pd


def works(meta: pd.DataFrame) -> pd.Series:
    """The work of each text: its `work` entry, else the text itself. A sample is named `work#number`."""
    own = pd.Series(meta.index, index=meta.index).astype(str).str.replace(r"#\d+$", "", regex=True)
    return meta["work"].astype(object).where(meta["work"].notna(), own).astype(str) if "work" in meta else own
