"""The book's build. Run `python -m tools --help` in the repository's top folder."""
