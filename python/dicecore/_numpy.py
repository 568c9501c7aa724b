"""numpy for modules that must not load it on import, but name it in their annotations.

Unlike names that are imported only for a type checker, these let `typing.get_type_hints` work.
"""

from typing import TYPE_CHECKING

from ._lazy import LazyModule

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt
else:
    np, npt = LazyModule("numpy"), LazyModule("numpy.typing")

__all__ = ["np", "npt"]
