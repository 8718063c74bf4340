import gzip
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import limits
from crawler.discovery.listing_dates import month_in_name
from crawler.discovery.listings import BadListing, ListingEntry, read_listing
from crawler.fetching.client import retry_after
from store.records import day_of

BASE = "https://example.lt/map.xml"
NEWS = b"""\xef\xbb\xbf
<?xml version="1.0"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"
        xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">
  <url><image:image><image:loc>https://example.lt/a.jpg</image:loc></image:image>
       <loc> https://example.lt/a?x=1&y=2&amp;z=3 </loc>
       <news:news><news:publication_date>2025-03-01T10:00:00Z</news:publication_date></news:news></url>
  <url><loc>/b</loc><lastmod>2025-03-01</lastmod></url>
  <url><loc>https://example.lt/c</loc><lastmod>0001-01-01T00:00:00Z</lastmod></url>
</urlset>"""


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def entries(body):
    return list(read_listing(body, BASE))


def test_a_sloppy_news_sitemap():
    assert entries(NEWS) == [
        ListingEntry("https://example.lt/a?x=1&y=2&z=3", published=utc(2025, 3, 1, 10)),
        ListingEntry("https://example.lt/b", modified=utc(2025, 3, 1, 21, 59, 59)),
        ListingEntry("https://example.lt/c"),
    ]


def test_a_sitemap_of_plain_lines():
    assert entries(b"https://example.lt/a\r\nhttps://example.lt/b") == [
        ListingEntry(f"https://example.lt/{x}") for x in "ab"
    ]


def test_a_feeds_time_with_no_zone_is_vilniuss_and_updated_is_not_published():
    rss = b"<rss><channel><item><link>/a</link><pubDate>Tue, 01 Jul 2025 01:00:00</pubDate></item></channel></rss>"
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom">
               <entry><link href="/a"/><updated>2025-07-01T01:00:00Z</updated></entry></feed>"""
    assert entries(rss) == [ListingEntry("https://example.lt/a", published=utc(2025, 6, 30, 22))]
    assert entries(atom) == [ListingEntry("https://example.lt/a", modified=utc(2025, 7, 1, 1))]


def test_entities_neither_read_files_nor_multiply(tmp_path):
    (tmp_path / "secret").write_text("slaptas")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = f"""<!DOCTYPE urlset [<!ENTITY file SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY e0 "ha">{laughs}]>
               <urlset><url><loc>/a&file;</loc></url><url><loc>/b&e9;</loc></url></urlset>"""
    found = []
    with suppress(BadListing):
        found.extend(read_listing(body.encode(), BASE))
    assert found and all("slaptas" not in entry.url and len(entry.url) < 5000 for entry in found)


def test_a_sitemap_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SITEMAP_BYTES", len(NEWS) - 1)
    with pytest.raises(BadListing) as refusal:
        entries(gzip.compress(NEWS))
    assert refusal.value.code == "too_large"


@given(st.integers(0, len(NEWS) - 2))
def test_a_sitemap_cut_anywhere_is_never_taken_for_whole(length):
    for body in (NEWS[:length], gzip.compress(NEWS)[: length // 4]):
        with pytest.raises(BadListing):
            entries(body)


@given(st.integers(0, len(NEWS)), st.binary(max_size=20))
def test_damage_gives_entries_or_a_refusal(place, noise):
    with suppress(BadListing):
        assert all(isinstance(entry.url, str) for entry in entries(NEWS[:place] + noise + NEWS[place:]))


@pytest.mark.parametrize(
    ("name", "day"),
    [
        ("map-2024-03.xml", "2024-04-02"),
        ("2024/12/map.xml.gz", "2025-01-02"),
        ("map.xml?year=2024&month=03", "2024-04-02"),
        ("map_20240315.xml", "2024-04-02"),
        ("map-2024.xml", None),
        ("map-12024031.xml", None),
    ],
)
def test_the_month_in_a_sitemaps_name(name, day):
    end = month_in_name(f"https://example.lt/{name}")
    assert (end and str(day_of(end))) == day


@pytest.mark.parametrize(
    ("value", "seconds"), [("120", 120), ("Sat, 01 Mar 2025 10:01:00 GMT", 60), ("", None), ("-1", None), ("²", None)]
)
def test_retry_after_in_both_forms(value, seconds):
    assert retry_after(value, utc(2025, 3, 1, 10)) == seconds
