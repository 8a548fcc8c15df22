"""Where the book is published, if the environment says so."""

import os


def repository_url() -> str:
    return os.environ.get("BOOK_REPOSITORY_URL", "").rstrip("/")


def site_url() -> str:
    return os.environ.get("BOOK_SITE_URL", "").rstrip("/")
