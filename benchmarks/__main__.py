"""The command line."""

import argparse
import sys
from pathlib import Path

import benchmarks

from . import calls, growth, races, startup, sweep, sweep_report
from .tables import machine

EXAMPLES = """examples:
  python -m benchmarks sweep "lasso 1000x1000" "ridge dense"
  python -m benchmarks sweep 100x10 --tools glmnet adelie
  python -m benchmarks races pls"""


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=benchmarks.__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    names = ["sweep", "races", "calls", "growth", "startup", "report", "all"]
    parser.add_argument("section", nargs="?", default="all", choices=names)
    parser.add_argument("filters", nargs="*", help="run the rows that hold every word of a filter")
    parser.add_argument("--list", action="store_true", help="name the rows without running them")
    parser.add_argument(
        "--tools",
        nargs="+",
        choices=sweep.TOOLS,
        help="whom the sweep times; by default ours, and each peer that has no stored result",
    )
    parser.add_argument(
        "--results",
        type=Path,
        default=Path(__file__).with_name("results"),
        help="the folder of the sweep's results, one file for each tool",
    )
    options = parser.parse_args()
    store = sweep.Store(options.results)
    if options.section == "report":
        sweep_report.write(store, Path(__file__).parents[1] / "docs")
        return 0

    tables = [
        sweep.table(store, options.tools),
        races.TABLE,
        calls.TABLE,
        growth.TABLE,
        startup.TABLE,
    ]
    chosen = [
        part
        for table in tables
        if options.section in ("all", table.section)
        and (part := table.matching(options.filters)).rows
    ]
    if not chosen:
        parser.error(f"no row matches; see python -m benchmarks {options.section} --list")
    if options.list:
        print(*(f"{part.section}: {row.name}" for part in chosen for row in part.rows), sep="\n")
        return 0
    failures = sum(table.run() for table in chosen)
    print(machine())
    return 1 if failures else 0


sys.exit(main())
