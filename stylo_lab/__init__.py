"""A workbench for stylometry: read, count, select, scale, transform, measure, cluster, score."""

import lazy_loader

__version__ = "0.3.0.dev0"

# The public names are listed in __init__.pyi and load on first use, which keeps the import quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
