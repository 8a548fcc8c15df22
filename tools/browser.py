"""The system's Chromium, and the built site served as GitHub Pages serves it."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from tools.pages import BuildError

SUB_PATH = "/islr-companion/"


@contextmanager
def chromium() -> Iterator[Browser]:
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        raise BuildError("Install Chromium or Chrome, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def wait_for_fonts(page: Page) -> None:
    page.evaluate("async () => { await document.fonts.ready }")


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH.rstrip("/"))
        with suppress(ConnectionError):  # The browser has left the page.
            super().do_GET()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep quiet: the browser reports what fails."""


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Serve the folder on loopback under a sub-path, and give its address."""
    handler = partial(_Handler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
