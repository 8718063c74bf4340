"""What stays the same however an article's address is spelled.

A number counts as an article's id only when it can hardly be anything else: a missed id makes a second row, which
the story links back, but a false one would overwrite another article.
"""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit, urlunsplit

_EDITION_HOST = re.compile(r"^(?:(?:www\d?|m|mob|mobile|amp)\.(?=.+\.))+")
_TRACKING = re.compile(
    r"(?:utm|mc|pk|mtm|ns|fb_action|hsa|_hs|_ga|gad)_.*|at_(?:medium|campaign).*|.+clid|[gw]braid|igshid|_ga|_gl|xtor|"
    r"_hsenc|_hsmi|srsltid|cmpid|ocid|mibextid|mkt_tok|ref_src|fb_ref|fb_source|(?:php|j)sess(?:ion)?id|amp|outputtype",
    re.IGNORECASE,
)
# These name where a reader came from only when their value is a word: "source=7" may well pick the article.
_ORIGIN = {"ref", "referer", "referrer", "campaign", "from", "source", "src", "via", "share", "output"}
_EDITION_PATH = re.compile(r"^/amp(?=/)|/amp/?$|\.amp(?=\.html?$|$)|;jsessionid=.*|/index\.(?:php|html?)$")
_SLUG_WITH_ID = re.compile(
    r"(?:(?=.*[^\W\d]).*[-_,.][a-z]?)?(\d{6,})(?:\.[a-z]{1,5})?|(\d{6,})[-_]\d*[^\d].{4,}", re.IGNORECASE
)
_MONTH, _DAY, _YEAR = "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_NOT_AN_ID = re.compile(
    rf"{_YEAR}(?:{_MONTH}(?:{_DAY}(?:\d{{4}}|\d{{6}})?)?|{_YEAR})|{_DAY}{_MONTH}{_YEAR}|[12]\d{_MONTH}{_DAY}"  # dates
    r"|\d*(?:000|500|999)|116\d{3}|370\d{8}|0\d*"  # amounts, helplines, telephones
)
# Sites number these apart from their articles.
_OTHER_SERIES = re.compile(
    r"/(video|audio|foto|photo|galer|galler|tem[ao]|tag|autor|author|rengin|event|blog)[a-z]{0,5}/"
)


def site_of(url: str) -> str:
    """The host without its www or mobile prefix, and the port unless it is a usual one. Empty for a malformed URL."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return ""
    host = f"[{host}]" if ":" in host else _EDITION_HOST.sub("", host)
    return host if port in (None, 80, 443) or not host else f"{host}:{port}"


def clean_url(url: str) -> str:
    """The same address without tracking parameters and fragment. It still opens the page."""
    parts = urlsplit(url.strip())
    kept = [pair for pair in parts.query.split("&") if pair and not _tracks(*pair.partition("=")[::2])]
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return urlunsplit((parts.scheme, parts.netloc.lower(), parts.path or "/", "&".join(kept), route))


def id_key(site: str, article_id: str) -> str:
    return f"{site}#{article_id}"


def is_id_key(key: str) -> bool:
    return "#" in key.partition("/")[0]


def article_key(url: str) -> str:
    """The key by the address alone. `Portal.key` also knows a portal's own id pattern."""
    parts = urlsplit(clean_url(url))
    path = re.sub("//+", "/", _EDITION_PATH.sub("", unquote(parts.path, errors="backslashreplace"))).rstrip("/")
    query = sorted(parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace"))
    if not parts.fragment and (article_id := _article_id(path, query)):
        return id_key(site_of(url), article_id)
    rest = SplitResult("", "", path or "/", urlencode(query), parts.fragment).geturl()
    return site_of(url) + rest.replace("\0", "%00")


def _tracks(name: str, value: str) -> bool:
    return bool(_TRACKING.fullmatch(name)) or (name in _ORIGIN and not value[:1].isdigit())


def _is_id(text: str) -> bool:
    return len(text) >= 6 and text.isdecimal() and not _NOT_AN_ID.fullmatch(text)


def _article_id(path: str, query: list[tuple[str, str]]) -> str:
    folder, _, slug = path.rpartition("/")
    series = f"{match[1]}/" if (match := _OTHER_SERIES.search(path)) else ""
    # Any parameter may be what picks the article.
    if given := {name: value for name, value in query if value}:
        named = given.pop("id", "")
        return series + named if not given and _is_id(named) and slug.count("-") >= 2 else ""
    if (match := _SLUG_WITH_ID.fullmatch(slug)) and _is_id(number := match[1] or match[2]):
        return series + number
    # A number in the slug could be the article's, which would make the folder's a section's.
    if _is_id(number := folder.rpartition("/")[2]) and "-" in slug and not re.search(r"^\d+-|\d$", slug):
        return series + number
    return ""
