"""The command line that the Makefile calls."""

import argparse
import sys
from importlib import import_module

from tools.pages import BuildError

# Modules load on demand: `lab` does not need Sphinx, nor `book` Playwright.
COMMANDS = {
    "book": ("book", "build_book", "execute every notebook and build the site"),
    "page": ("preview", "preview", "execute and build one page"),
    "cut": ("cut", "report_cut", "name the equations and tables too wide for a phone"),
    "learner": ("book", "run_learner_labs", "execute the learner's version of each built lab"),
    "lint": ("notebooks.lint", "lint_pages", "check the notebooks' code and layout"),
    "format": ("notebooks.lint", "format_pages", "lay the notebooks out as jupytext does"),
    "pdf": ("pdf", "print_book", "print the built site as one PDF"),
    "lab": ("notebooks.workbook", "open_lab", "open the labs; other options go to JupyterLab"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (_, _, purpose) in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    commands.choices["page"].add_argument("page", help="such as book/ch06/ridge")
    commands.choices["cut"].add_argument("page", nargs="?", help="by default, the whole book")
    for name in ("book", "page"):
        commands.choices[name].add_argument(
            "--reuse", action="store_true", help="keep the outputs of the last run"
        )
    arguments, options = parser.parse_known_args()
    if options and arguments.command != "lab":
        parser.error(f"unrecognised arguments: {' '.join(options)}")
    named = vars(arguments)
    module, function, _ = COMMANDS[named.pop("command")]
    try:
        getattr(import_module(f"tools.{module}"), function)(*options, **named)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
