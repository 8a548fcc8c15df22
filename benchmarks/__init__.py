"""Side-by-side timings. Run ``python -m benchmarks --help`` from the top of the repository."""

import os

# Set before numpy loads, and inherited by R, so that every program gets one thread.
for _library in ("OPENBLAS", "OMP", "MKL", "NUMBA"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"
os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
os.environ["TQDM_DISABLE"] = "1"
