"""The command line that the Makefile calls."""

import sys

from tools.pages import BuildError
from tools.preview import preview

try:
    preview(sys.argv[2])
except BuildError as error:
    sys.exit(str(error))
