"""Word meaning and order in holographic vectors, retrieved by spiking neurons.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that a
reference query loads neither Nengo, Numba nor Matplotlib.
"""

import importlib
import sys

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "nengo_gui.page" in sys.modules:  # Nengo GUI is running a script that uses these networks.
    importlib.import_module(f"{__name__}.gui.patches")
