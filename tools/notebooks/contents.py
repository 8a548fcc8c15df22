"""JupyterLab's view of the clone under `make lab`, where Markdown opens as a notebook."""

from pathlib import Path
from typing import Any

from jupytext import AsyncTextFileContentsManager
from tornado.web import HTTPError

from tools import pages


class ContentsManager(AsyncTextFileContentsManager):
    """As a notebook, plain Markdown such as README.md is read-only: a save would add a header."""

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        if model["type"] == "notebook" and self._is_plain_markdown(path):
            model["writable"] = False
        return model

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        if model["type"] == "notebook" and self._is_plain_markdown(path):
            raise HTTPError(403, f"{path} is not a notebook. To edit it, use Open With > Editor.")
        return await super().save(model, path)

    def _is_plain_markdown(self, path: str) -> bool:
        file = Path(self.root_dir, path.strip("/"))
        if file.suffix != ".md" or not file.is_file():
            return False
        return not pages.is_notebook(str(file.with_suffix("")))
