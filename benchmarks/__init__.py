"""Timings, in CPU seconds on one thread. Run them from the top of the repository.

  sweep     cross-validated penalised fits on many shapes, against glmnet, adelie and scikit-learn
  races     the other methods, against leaps, pls, ikpls and RidgeCV
  calls     the public calls that have no peer
  growth    time and memory as the data grows
  startup   what a learner waits for
  report    the stored sweep: print its summary, and write its picture and its cells to docs/

Two variables name the programs that run peers. RSCRIPT (by default Rscript) needs glmnet, leaps,
pls and jsonlite. ADELIE_PYTHON needs adelie, in an environment of its own as it holds numpy back.
"""

import os

# Set before numpy loads, and inherited by the peers, so that every program gets one thread.
for _library in ("OPENBLAS", "OMP", "MKL", "NUMBA"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"
os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # work in another process would escape the CPU clock
os.environ["TQDM_DISABLE"] = "1"
