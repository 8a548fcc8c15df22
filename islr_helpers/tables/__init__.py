"""From a user's table to numbers, or to a message that names the fault."""

from .encoding import Encoding
from .prepared import Data, design_matrix, prepare, read_numbers, read_test_set, take_rows
from .reading import as_frame, has_names

__all__ = [
    "Data", "Encoding", "as_frame", "design_matrix", "has_names", "prepare", "read_numbers",
    "read_test_set", "take_rows",
]  # fmt: skip
