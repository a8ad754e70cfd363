"""The generation loop and its plug-ins. It knows nothing of any one representation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
