"""Sections of rows, printed as Markdown tables while they run."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace

DISAGREE = "ANSWERS DIFFER"
FAILED = "FAILED"


@dataclass(frozen=True)
class Row:
    task: str
    size: str
    measure: Callable[[], list[str]]

    @property
    def name(self) -> str:
        return f"{self.task}, {self.size}"


@dataclass(frozen=True)
class Section:
    name: str
    note: str
    columns: list[str]
    rows: list[Row]

    def matching(self, filters: list[str]) -> "Section":
        def wanted(row: Row) -> bool:
            text = f"{self.name} {row.name}".lower()
            return any(all(word in text for word in words.lower().split()) for words in filters)

        return replace(self, rows=[row for row in self.rows if wanted(row)])


def print_section(section: Section) -> list[str]:
    """Run and print each row, and return all the cells."""
    header, printed = ["Task", "Size", *section.columns], []
    print(f"## {section.name.capitalize()}\n\n{section.note}\n")
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in section.rows:
        try:
            cells = row.measure()
        except Exception as error:  # one broken row should not cost a long run its others
            traceback.print_exc()
            cells = [f"{FAILED}: {type(error).__name__}"]
        cells += [""] * (len(section.columns) - len(cells))
        print(f"| {' | '.join([row.task, row.size, *cells])} |", flush=True)
        printed += cells
    print()
    return printed


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def milliseconds(seconds: float) -> str:
    return figure(1000 * seconds)


def verdict(met: bool) -> str:
    return "met" if met else "**not met**"
