"""Portals that hang or never end, and input past the limits under a cap on memory."""

import gzip
import resource
import zipfile
from itertools import repeat

import pytest

from tests.crawler.loopback import HTML, XML, LoopbackPortal, Reply
from tests.faults.installation import Installation
from tests.faults.news import ARTICLES

MEGABYTE = 2**20
MEMORY = 700 * MEGABYTE


class StreamingPortal(LoopbackPortal):
    """`streams` maps a path to (pieces, seconds between them), which stand in for its page: a slow one, once."""

    def __init__(self):
        super().__init__()
        self.streams = {}

    def _handler(self):
        portal = self

        class Handler(super()._handler()):
            def do_GET(self):  # noqa: N802
                if self.path not in portal.streams:
                    return super().do_GET()
                pieces, seconds = portal.streams[self.path]
                if seconds:
                    del portal.streams[self.path]
                self.send_response(200)
                self.send_header("Content-Type", HTML)
                self.send_header("Connection", "close")
                self.end_headers()
                for piece in pieces:
                    self.wfile.write(piece)
                    if portal._closing.wait(seconds):
                        break
                return None

        return Handler


@pytest.fixture
def site(home, tmp_path, stack, database_url):
    installation = Installation(home, tmp_path, stack, database_url, StreamingPortal())
    installation.track_companies()
    return installation


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


def bomb(start, megabytes):
    return gzip.compress(start) + gzip.compress(b" " * 16 * MEGABYTE) * (megabytes // 16)


def test_a_portal_that_hangs_and_trickles_loses_nothing(site, items, undisturbed):
    site.faults["PAGE_SECONDS"] = 3
    site.publish(items)
    site.portal.pages["/n1"] = [Reply(seconds=3600), site.portal.pages["/n1"]]
    site.portal.streams = {"/n2": (repeat(b"<p>"), 0.2), "/rss": (repeat(b" "), 0.2)}
    site.start("worker")
    site.settle(ARTICLES)
    assert site.portal.streams == {}
    assert site.exports() == undisturbed(items)


def test_pages_and_sitemaps_past_the_limits_are_refused_and_the_rest_is_stored(site, conn, items, undisturbed):
    portal, packed = site.portal, {"Content-Encoding": "gzip"}
    site.publish(items)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    sitemaps = {
        "/packed.xml.gz": Reply(bomb(b"<urlset>", 2048), content_type="application/gzip"),
        "/encoded.xml": Reply(bomb(b"<urlset>", 2048), content_type=XML, headers=packed),
        "/laughs.xml": Reply(f'<!DOCTYPE u [<!ENTITY e0 "ha">{entities}]><urlset><url><loc>&e10;</loc></url></urlset>'),
        "/nested.xml": Reply("<urlset>" + "<url>" * 10**6, content_type=XML),
    }
    portal.pages |= sitemaps
    portal.publish("/begalinis", items[0].published)
    portal.publish("/suspaustas", items[0].published, page=Reply(bomb(b"<html>", 2048), headers=packed))
    portal.streams = dict.fromkeys(("/begalinis", "/endless.xml"), (repeat(b" " * MEGABYTE), 0))
    listed = [portal.url(path) for path in ("/sitemap.xml", "/endless.xml", *sitemaps)]
    portal.write_definition(site.home, sitemaps=listed)

    assert site.start("crawl", preexec_fn=capped).wait() == 0, site.output
    site.run("score")

    assert site.column("SELECT reason FROM frontier WHERE state <> 'stored'") == ["too_large"] * 2
    faults = dict(conn.execute("SELECT url, failure FROM sources").fetchall())
    assert [faults[url] for url in listed[:4]] == [None, *["too_large"] * 3]
    assert site.exports() == undisturbed(items)


def huge(file):
    with file.open("wb") as written:
        written.truncate(4096 * MEGABYTE)


def workbook_bomb(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
        with workbook.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.writelines(repeat(b" " * MEGABYTE, 520))


def endless(file):
    file.symlink_to("/dev/zero")


@pytest.mark.parametrize(
    ("command", "make", "message"),
    [
        (("import", "articles"), huge, "larger than"),
        (("import", "articles"), endless, "larger than"),
        (("import", "companies"), workbook_bomb, "unpacks to more than"),
        (("validate",), huge, "larger than"),
        (("split",), huge, "larger than"),
        (("tone",), endless, "larger than"),
        (("extract", "--url", "https://aidas.example/1"), huge, '"skipped": "too_large"'),
        (("restore",), huge, "not a backup"),
    ],
)
def test_a_file_past_the_limits_is_refused(site, command, make, message):
    make(site.scratch / "failas")
    assert site.start(*command, site.scratch / "failas", preexec_fn=capped).wait() == (0 if "extract" in command else 1)
    assert message in site.output
    assert len(site.output.splitlines()) == 1
    assert site.column("TABLE articles") == []
