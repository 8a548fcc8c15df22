"""What can be tried of "Open in Colab" without Colab or GitHub."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import yaml

from tools import checks, pages
from tools.address import COLAB_BRANCH, colab_url
from tools.notebooks.handouts import for_colab, handout

LABS = list(filter(pages.is_lab, pages.all_pages()))


@pytest.mark.parametrize(
    ("repository", "site", "linked"),
    [
        ("https://github.com/you/islr/", "https://example.org", True),
        ("https://github.com/you/islr.git", "https://example.org", True),
        ("https://github.com/you/islr", "", False),
        ("https://gitlab.com/you/islr", "https://example.org", False),
        ("", "https://example.org", False),
    ],
)
def test_there_is_a_link_only_where_colab_can_follow_it(monkeypatch, repository, site, linked):
    monkeypatch.setenv("BOOK_REPOSITORY_URL", repository)
    monkeypatch.setenv("BOOK_SITE_URL", site)
    link = "https://colab.research.google.com/github/you/islr/blob/colab-notebooks/labs/one.ipynb"
    assert colab_url("labs/one") == (link if linked else "")


@pytest.mark.parametrize("lab", LABS)
def test_checks_are_folded_as_colab_folds_them(lab):
    folded = [cell for cell in for_colab(handout(lab)).cells if "check" in pages.tags(cell)]
    assert folded
    for cell in folded:
        assert cell.metadata.cellView == "form" and cell.source.startswith("# @title ")


def test_a_published_lab_installs_the_package_from_the_site_once(site, tmp_path, monkeypatch):
    monkeypatch.setenv("BOOK_SITE_URL", site)
    notebook = pages.save(for_colab(handout(LABS[0], solved=True)), tmp_path, "lab")
    # Like Colab, this Python has the libraries but not our package.
    venv.create(prefix := tmp_path / "python")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(
        sysconfig.get_path("scripts", "venv", {"base": prefix}), Path(sys.executable).name
    )
    settings = dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED"], "1")
    settings |= {"PYTHONPATH": "", "IPYTHONDIR": str(tmp_path)}

    def run():
        command = [python, "-c", "from nbclient.cli import main; main()", "--inplace", notebook]
        subprocess.run(command, cwd=tmp_path, env=os.environ | settings, check=True)
        return pages.load(tmp_path, "lab")

    first = run()
    assert (packages / "islr_helpers/__init__.py").exists()
    assert checks.failed_checks(first, "Correct") == []
    first.cells = first.cells[:1]
    pages.save(first, tmp_path, "lab")
    assert run().cells[0].outputs == []


def test_the_deployment_replaces_the_branch_with_the_notebooks_alone(tmp_path):
    workflow = yaml.safe_load(Path(".github/workflows/deploy.yml").read_text(encoding="utf-8"))
    steps = workflow["jobs"]["colab"]["steps"]
    start, publish = [step["run"] for step in steps if "run" in step]

    def shell(script, folder):
        isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["bash", "-ec", script]
        return subprocess.check_output(command, cwd=folder, env=os.environ | isolated, text=True)

    shell("git init -q -b main origin && echo '*.ipynb' > origin/.gitignore", tmp_path)
    origin = tmp_path / "origin"
    shell("git add . && git -c user.name=a -c user.email=a@example.org commit -qm Start", origin)
    for name in ("old", "new"):
        shell(f"git clone -q origin {name}", tmp_path)
        shell(f"{start}\nmkdir labs; touch labs/{name}.ipynb\n{publish}", tmp_path / name)
    assert shell(f"git ls-tree -r --name-only {COLAB_BRANCH}", origin) == "labs/new.ipynb\n"
    assert shell("git ls-tree -r --name-only main", origin) == ".gitignore\n"
