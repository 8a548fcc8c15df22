"""Settings of the kernels that execute the pages. IPython runs this file as each one starts."""

import atexit
import gc
import os
import sys

from ipykernel.kernelapp import IPKernelApp
from traitlets.config import get_config

c = get_config()

# The extension draws each figure for the site, in place of the usual PNG.
IPKernelApp.instance().extensions = ["islr_helpers.notebook.publishing"]
c.InlineBackend.figure_formats = set()
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"

c.HistoryManager.enabled = False
c.InteractiveShell.colors = "nocolor"
# A progress bar appears only on a slow machine, and is no part of a page.
os.environ["TQDM_DISABLE"] = "1"
# Under pytest, the kernel would not pass on the warnings of worker processes and C libraries.
os.environ.pop("PYTEST_CURRENT_TEST", None)

# The notebooks run side by side, so more threads would only compete.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

# A kernel lives for seconds: spare it the debugger, and most collections of garbage.
sys.modules["debugpy"] = None  # type: ignore[assignment]
gc.set_threshold(100_000)
atexit.register(gc.freeze)
