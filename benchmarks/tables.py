"""Rows of measurements, printed as Markdown tables while they run."""

import os
import platform
import re
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path


@dataclass(frozen=True)
class Row:
    task: str
    data: str
    measure: Callable[[], list[str]]

    @property
    def name(self) -> str:
        """The words that filters match, with a shape as one word: ``lasso 1000x50 dense``."""
        text = f"{self.task} {self.data}".lower().replace(",", "")
        return re.sub(r"(?<=\d) x (?=\d)", "x", text)


@dataclass(frozen=True)
class Table:
    section: str
    note: str
    columns: list[str]
    rows: list[Row]

    def matching(self, filters: list[str]) -> "Table":
        wanted = [set(words.lower().split()) for words in filters or [""]]
        rows = [row for row in self.rows if any(w <= set(row.name.split()) for w in wanted)]
        return replace(self, rows=rows)

    def run(self) -> int:
        """Measure and print each row, and return the number that failed."""
        print(f"## {self.section.capitalize()}\n\n{self.note}\n")
        print(markdown(["Task", "Data", *self.columns], []))
        failures = 0
        for row in self.rows:
            try:
                cells = row.measure()
            except Exception as error:  # one broken row should not cost a long run its others
                traceback.print_exc()
                cells, failures = [f"FAILED: {type(error).__name__}"], failures + 1
            print(_line([row.task, row.data, *cells]), flush=True)
        print()
        return failures


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join([_line(header), "|---" * len(header) + "|", *map(_line, rows)])


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def milliseconds(seconds: float) -> str:
    return figure(1000 * seconds)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = found[1] if found else platform.processor() or platform.machine()
    versions = [f"{p} {metadata.version(p)}" for p in ("numpy", "scipy", "pandas", "numba")]
    return (
        f"{processor}, {os.cpu_count()} cores, {platform.system()}; "
        f"Python {platform.python_version()}, {', '.join(versions)}"
    )
