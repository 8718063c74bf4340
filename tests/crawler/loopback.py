"""A portal on a loopback port, with invented articles, for tests and benchmarks."""

import hashlib
import json
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML, XML = "text/html; charset=utf-8", "application/xml"
PARAGRAPHS = (
    "Išgalvota bendrovė „Girios malūnas“ pranešė, kad šiais metais atidarys gamyklą ir priims daugiau darbuotojų.",
    "Pasak įmonės vadovės, sprendimas buvo priimtas po ilgų derybų su savivaldybe, o statybos prasidės jau pavasarį.",
    "Praėjusiais metais bendrovės pajamos išaugo beveik dešimtadaliu, tačiau pelnas dėl brangusių žaliavų nepasikeitė.",
)


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    content_type: str = HTML
    headers: dict = field(default_factory=dict)
    seconds: float = 0
    """How long to keep the client waiting."""


@dataclass(frozen=True)
class Seen:
    path: str
    at: float
    headers: dict
    status: int


def redirect(location):
    return Reply(status=302, headers={"Location": location})


def article_page(title, published, paragraphs=PARAGRAPHS):
    facts = {"@type": "NewsArticle", "headline": title} | (
        {"datePublished": published.isoformat()} if published else {}
    )
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return (
        f'<!doctype html><html lang="lt"><head><title>{escape(title)}</title>'
        f'<script type="application/ld+json">{json.dumps(facts)}</script></head>'
        f"<body><article><h1>{escape(title)}</h1>{body}</article></body></html>"
    )


def feed(items):
    """Of (url, published or None) pairs."""
    entries = "".join(
        f"<item><title>Naujiena</title><link>{escape(url)}</link><guid>one-for-all</guid>"
        + (f"<pubDate>{format_datetime(published)}</pubDate>" if published else "")
        + "</item>"
        for url, published in items
    )
    return Reply(f'<?xml version="1.0"?><rss version="2.0"><channel>{entries}</channel></rss>', content_type=XML)


def sitemap(items, index=False):
    """Of (url, lastmod or None) pairs."""
    root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(
        f"<{tag}><loc>{escape(url)}</loc>" + (f"<lastmod>{at.isoformat()}</lastmod>" if at else "") + f"</{tag}>"
        for url, at in items
    )
    body = f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    return Reply(body, content_type=XML)


class LoopbackPortal:
    """`pages` maps a path to a Reply, to a function that makes one, or to a list to go through, the last for good.

    What is published shows in /rss (the newest 20) and /sitemap.xml, which robots.txt and the home page name.
    """

    def __init__(self, name="bandymas"):
        self.name = name
        self.requests: list[Seen] = []
        self.listed: dict[str, datetime] = {}
        self.fallback = lambda path: Reply("Nerasta", 404)
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        self.home = f"http://127.0.0.1:{self._server.server_port}/"
        self.pages = {
            "/": Reply('<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head></html>'),
            "/robots.txt": Reply(f"User-agent: *\nSitemap: {self.url('/sitemap.xml')}\n", content_type="text/plain"),
            "/rss": lambda: feed(sorted(self.listed.items(), key=lambda item: item[1], reverse=True)[:20]),
            "/sitemap.xml": lambda: sitemap(self.listed.items()),
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path):
        return self.home + path.lstrip("/")

    def publish(self, path, published, title=None, paragraphs=PARAGRAPHS, listed=True, page=None):
        self.pages[path] = page or Reply(article_page(title or f"Naujiena apie {path[1:]}", published, paragraphs))
        if listed:
            self.listed[self.url(path)] = published
        return self.url(path)

    def write_definition(self, home, **keys):
        folder = home / "portals"
        folder.mkdir(parents=True, exist_ok=True)
        keys = {"home": self.home, "delay": 0} | keys
        (folder / f"{self.name}.toml").write_text(
            "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        )

    def paths(self, containing=""):
        return [request.path for request in self.requests if containing in request.path]

    def _reply(self, path):
        page = self.pages.get(path) or self.fallback(path)
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        return page() if callable(page) else page

    def _handler(self):
        portal = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                arrived, reply = time.monotonic(), portal._reply(self.path)
                body = reply.body.encode() if isinstance(reply.body, str) else reply.body
                headers, status = {"Content-Type": reply.content_type} | reply.headers, reply.status
                if reply.content_type == XML and status == 200:
                    headers["ETag"] = f'"{hashlib.sha1(body).hexdigest()}"'
                    if self.headers["If-None-Match"] == headers["ETag"]:
                        status, body = 304, b""
                portal.requests.append(Seen(self.path, arrived, dict(self.headers), status))
                portal._closing.wait(reply.seconds)
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        return Handler
