"""Run ruff on the code of notebooks."""

import subprocess
import sys
from pathlib import Path


def lint(paths: list[Path]) -> bool:
    # A solution defines again what its starter defined, which F811 forbids.
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", "--extend-ignore=F811"]
    return subprocess.run([*command, *paths]).returncode == 0
