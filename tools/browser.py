"""The system's Chromium, and the built site served as GitHub Pages serves it."""

import gzip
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
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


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


def unfold(page: Page) -> None:
    """Open all that is folded, and wait for its pictures, its fonts and the page's scripts."""
    page.evaluate("""async () => {
        const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        document.querySelectorAll('article details').forEach(details => details.open = true);
        for (const image of document.images) image.loading = 'eager';
        await Promise.allSettled([...document.images].map(image => image.decode()));
        await frame();
        await document.fonts.ready;
        await frame();
        document.getAnimations().forEach(animation => animation.finish());
    }""")


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH.rstrip("/"))
        file = Path(self.translate_path(self.path))
        with suppress(ConnectionError):  # The browser has left the page.
            if file.suffix in {".html", ".css", ".js", ".svg"} and file.is_file():
                self._send_compressed(file)
            else:
                super().do_GET()

    def _send_compressed(self, file: Path) -> None:
        body = gzip.compress(file.read_bytes(), compresslevel=5)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep quiet: the browser reports what fails."""


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Serve the folder on loopback under a sub-path and compressed, and give its address."""
    handler = partial(_Handler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
