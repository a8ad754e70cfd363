"""The Python forms of the instructions whose own bodies need the engine.

There is a file for each file of `push.instructions` that needs one.
"""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
