"""The base of read-only values."""

from .._public import Frozen as Frozen
