"""Serves the invented portals on loopback, and defines them for the crawler like any other portal."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from atgarsis.demo.pages import MASTHEADS, Masthead, portal_pages
from atgarsis.demo.publications import Publication, publish, read_stories

_DEFINITION = """\
# An invented portal, which answers only while the demo runs.
home = "{home}/"
feeds = ["{home}/rss"]
sitemaps = ["{home}/sitemap.xml"]
delay = 0.0
"""


@contextmanager
def serve_demo(folder: Path, now: datetime) -> Iterator[list[str]]:
    """Serves the portals for the block, with their definitions under `folder/portals`, and gives their names."""
    publications = publish(read_stories(), now)
    definitions = folder / "portals"
    definitions.mkdir(parents=True, exist_ok=True)
    portals = {f"demo-{masthead.key}": masthead for masthead in MASTHEADS}
    with ExitStack() as stack:
        for name, masthead in portals.items():
            server = stack.enter_context(_PortalServer(masthead, publications))
            Thread(target=server.serve_forever, name=name, daemon=True).start()
            stack.callback(server.shutdown)
            (definitions / f"{name}.toml").write_text(_DEFINITION.format(home=server.home), encoding="utf-8")
        yield list(portals)


class _PortalServer(ThreadingHTTPServer):
    # The default of five drops connections when a crawler with no delay opens several at once.
    request_queue_size = 64

    def __init__(self, masthead: Masthead, publications: list[Publication]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.home = f"http://127.0.0.1:{self.server_port}"
        self.pages = portal_pages(masthead, self.home, publications)


class _Handler(BaseHTTPRequestHandler):
    server: _PortalServer

    def do_GET(self) -> None:
        page = self.server.pages.get(urlsplit(self.path).path)
        if page is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = page.text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{page.content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the worker's progress."""
