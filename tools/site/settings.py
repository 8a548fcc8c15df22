"""What `_config.yml` cannot say: a build is strict, starts afresh, and may have an address."""

import os
import sys
from pathlib import Path

from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.config import Config

from tools import pages
from tools.address import repository_url, site_url


def be_strict(app: Sphinx, config: Config) -> None:
    """As with `-W --keep-going`: report every warning, and then fail."""
    app.keep_going = True


def start_afresh(app: Sphinx, config: Config) -> None:
    """Sphinx cannot see that a change in the package outdates a page, so it may keep nothing."""
    Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)
    if pages.BUILD.name in Path(app.outdir).parts:  # Any other folder is not ours to empty.
        pages.empty(Path(app.outdir))


def work_in_top_folder(app: Sphinx, config: Config) -> None:
    """The tools' paths are relative to it, and `jupyter-book build` may be called from anywhere."""
    if not Path(app.srcdir, "_config.yml").exists():
        sys.exit("Build the top folder: `jupyter-book build .`. For one page, use `make page`.")
    before = Path.cwd()
    os.chdir(app.srcdir)
    app.connect("build-finished", lambda *_: os.chdir(before), priority=1000)


def set_addresses(app: Sphinx, config: Config) -> None:
    if site_url():
        config.html_baseurl = f"{site_url()}/"
    if repository_url():
        config.html_theme_options |= {
            "repository_url": repository_url(),
            "use_repository_button": True,
            "use_issues_button": True,
            "use_edit_page_button": True,
        }
