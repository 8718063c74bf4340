import json

from tests.crawler.extraction.pages import TEXT, TITLE, URL, page, teasers


def test_each_saved_page_gets_a_line_in_its_declared_encoding(cli, tmp_path):
    (tmp_path / "a.html").write_bytes(page().replace("utf-8", "windows-1257").encode("cp1257"))
    (tmp_path / "b.html").write_text(page(teasers(), head="", title="Verslas"), encoding="utf-8")
    done = cli("extract", tmp_path / "a.html", tmp_path / "b.html", "--url", URL)
    article, listing = map(json.loads, done.stdout.splitlines())
    assert (article["title"], article["text"], article["published"]) == (TITLE, TEXT, "2026-03-10T09:30:00+02:00")
    assert (article["paywalled"], article["sponsored"], listing["skipped"]) == (False, False, "listing")


def test_a_missing_file_is_named(cli, tmp_path):
    done = cli("extract", tmp_path / "nera.html", "--url", URL, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "nera.html" in done.stderr
