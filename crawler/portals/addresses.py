"""Where a request may go."""

from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit

from crawler import limits
from crawler.portals.definition import Portal
from store.news.identity import site_of


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def may_connect(address: str, home_address: str | None) -> bool:
    """The only private address within reach is that of the portal's own home."""
    return address == home_address or is_public(address)


def is_on_portal(url: str, portal: Portal) -> bool:
    """Parsers disagree on where the host ends in an address with a user name or a backslash, so those are refused."""
    fits = len(url.encode(errors="replace")) <= limits.ADDRESS_LENGTH and url.isprintable()
    return fits and portal.owns(url) and not {"@", "\\"} & set(urlsplit(url).netloc)


def may_request(url: str, portal: Portal) -> bool:
    """A definition may name a feed or sitemap that is served from elsewhere."""
    if is_on_portal(url, portal):
        return True
    named = (*portal.feeds, *portal.sitemaps)
    return any(origin_of(url) == origin_of(source) for source in named if site_of(source) == site_of(url))


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()
