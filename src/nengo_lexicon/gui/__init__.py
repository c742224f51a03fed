"""What the Nengo GUI scripts in ``models/`` and ``networks/`` put around their networks.

A script builds a model, turns what is typed into a `Trial`, and hands both to a `Scene` with a
readout. `patches` fits Nengo GUI to these networks; it and what it imports need ``nengo_gui``.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
