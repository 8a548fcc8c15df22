"""Where the book is published, if the environment says so."""

import os
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

# .github/workflows/deploy.yml pushes the site's `colab` folder to this branch.
COLAB_BRANCH = "colab-notebooks"


def repository_url() -> str:
    return os.environ.get("BOOK_REPOSITORY_URL", "").rstrip("/")


def site_url() -> str:
    return os.environ.get("BOOK_SITE_URL", "").rstrip("/")


def wheel_path() -> str:
    """Where the site keeps the package."""
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    return f"downloads/islr_helpers-{project['version']}-py3-none-any.whl"


def colab_url(notebook: str) -> str:
    """Where Colab opens a published notebook, or "" if it cannot: it reads only from GitHub."""
    repository = urlsplit(repository_url().removesuffix(".git"))
    if not site_url() or repository.hostname != "github.com":
        return ""
    file = f"{repository.path}/blob/{COLAB_BRANCH}/{notebook}.ipynb"
    return f"https://colab.research.google.com/github{file}"
