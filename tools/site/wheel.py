"""The link to the package's wheel, whose file name holds its version."""

from pathlib import Path

from tools.address import wheel_path

from .catalogue import Generated
from .markup import to_root


class Wheel(Generated):
    """`{wheel}`: where to get the wheel, and the command that installs it."""

    def markdown(self) -> str:
        name = Path(wheel_path()).name
        link = f'<a href="{to_root(self.env.docname)}{wheel_path()}" download>{name}</a>'
        command = f'python -m pip install "./{name}[labs]"'
        return f"Download {link}, and in its folder type\n\n```sh\n{command}\n```"
