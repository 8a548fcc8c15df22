"""The hardware and the versions behind a run."""

import os
import platform
import re
import subprocess
from importlib import metadata
from pathlib import Path

from .r_peers import rscript

PACKAGES = ["numpy", "scipy", "pandas", "numba", "scikit-learn", "ikpls", "mlxtend"]
R_VERSIONS = """
version <- function(p) tryCatch(format(packageVersion(p)), error = function(e) "missing")
packages <- c("leaps", "glmnet", "pls", "class")
cat(paste("R", getRversion()), paste(packages, sapply(packages, version)), sep = ", ")
cat("; BLAS", basename(extSoftVersion()[["BLAS"]]))
"""


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor() or platform.machine()


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "missing"


def describe() -> str:
    python = ", ".join(f"{package} {_version(package)}" for package in PACKAGES)
    r = "R is missing"
    if program := rscript():
        r = subprocess.run([program, "-"], input=R_VERSIONS, capture_output=True, text=True).stdout
    return (
        f"## Machine\n\n- {_processor()}, {os.cpu_count()} cores, {platform.system()}; one thread\n"
        f"- Python {platform.python_version()}, {python}\n- {r}"
    )
