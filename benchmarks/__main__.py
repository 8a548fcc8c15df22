"""Print the chosen benchmarks as Markdown."""

import argparse
import sys

from . import context, extras, growth, machine, startup, targets
from .report import DISAGREE, FAILED, print_section

SECTIONS = [targets.SECTION, context.SECTION, extras.SECTION, *growth.SECTIONS, startup.SECTION]


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=f"Sections: {', '.join(section.name for section in SECTIONS)}.",
        epilog='Example: python -m benchmarks "targets lasso" startup',
    )
    parser.add_argument(
        "filters",
        nargs="*",
        default=["targets", "context"],
        help='run the rows whose section and name hold every word of a filter; "all" runs all',
    )
    parser.add_argument("--list", action="store_true", help="name the rows without running them")
    options = parser.parse_args()
    filters = [""] if "all" in options.filters else options.filters
    chosen = [part for section in SECTIONS if (part := section.matching(filters)).rows]
    if not chosen:
        parser.error("no row matches; see python -m benchmarks all --list")
    if options.list:
        print(*(f"{part.name}: {row.name}" for part in chosen for row in part.rows), sep="\n")
        return 0
    cells = [cell for section in chosen for cell in print_section(section)]
    print(machine.describe())
    return any(cell.startswith((DISAGREE, FAILED)) for cell in cells)


sys.exit(main())
