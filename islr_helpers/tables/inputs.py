"""Former home of two readers."""

from . import has_names, read_numbers

__all__ = ["has_names", "read_numbers"]
