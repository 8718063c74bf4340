"""The crawler's stated limits."""

from datetime import timedelta

MEGABYTE = 2**20

ADDRESS_LENGTH = 2000
PAGE_BYTES = 10 * MEGABYTE
"""Also of a feed."""
ROBOTS_BYTES = MEGABYTE // 2
SITEMAP_BYTES = 128 * MEGABYTE
"""Unpacked. Of those larger than a page, only one is held at a time."""
PAGE_SECONDS = 20
SITEMAP_SECONDS = 90
EXTRACTION_SECONDS = 20
REDIRECTS = 8

SITEMAP_DEPTH = 5
SITEMAPS = 50_000
FEEDS = 20
SECTIONS = 30
PAGES_OF_A_SECTION = 2000

TRIES = 3
LONGEST_WAIT_SECONDS = 120
"""For a Retry-After. A longer one ends the portal's crawl, and holds for the next."""
LONGEST_PAUSE_SECONDS = 24 * 3600

FIRST_RETRY = timedelta(minutes=10)
"""After a source or page has failed. The wait then doubles, and there is no last try."""
