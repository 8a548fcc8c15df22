"""The link to the package's wheel, whose file name holds its version."""

import tomllib
from pathlib import Path

from .catalogue import Generated
from .markup import to_root


class Wheel(Generated):
    """`{wheel}`: where to get the wheel, and the command that installs it."""

    def markdown(self) -> str:
        project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
        name = f"islr_helpers-{project['version']}-py3-none-any.whl"
        link = f'<a href="{to_root(self.env.docname)}downloads/{name}" download>{name}</a>'
        command = f'python -m pip install "./{name}[labs]"'
        return f"Download {link}, and in its folder type\n\n```sh\n{command}\n```"
