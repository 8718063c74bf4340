"""A portal's definition: one TOML file, built in or in the user's folder."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import pydantic
from cssselect import HTMLTranslator, SelectorError
from pydantic import AfterValidator, Field

from store.errors import Message, Text, UserError
from store.news.identity import article_key, clean_url, id_key, site_of

BUILT_IN = Path(__file__).parent / "builtin"


def is_web_address(url: str) -> bool:
    # Parsers disagree on which host an address with a backslash names.
    return bool(re.match(r"https?://[^/?#\\\s]+(?:[/?#]|$)", url, re.IGNORECASE) and site_of(url))


def _address(url: str) -> str:
    if not is_web_address(url):
        raise ValueError(f"{url!r} is not a web address; write it in full, like https://www.example.lt/")
    return url


def _host(host: str) -> str:
    if "/" in host or not site_of(f"//{host}"):
        raise ValueError(f"{host!r} is not a host name, like en.example.lt")
    return site_of(f"//{host}")


def _section(path: str) -> str:
    if "://" in path or not path.strip("/"):
        raise ValueError(f"{path!r} is not a section's path, like /verslas/")
    return f"/{path.strip('/')}/".lower()


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


def _id_pattern(pattern: str) -> str:
    if not re.compile(_pattern(pattern)).groups:
        raise ValueError(r"put the id in parentheses, like '-(\d+)$'")
    return pattern


def _selector(selector: str) -> str:
    try:
        HTMLTranslator().css_to_xpath(selector)
    except SelectorError as error:
        raise ValueError(f"{selector!r} is not a CSS selector: {error}") from None
    return selector


Address = Annotated[str, AfterValidator(_address)]
Hosts = tuple[Annotated[str, AfterValidator(_host)], ...]
Sections = tuple[Annotated[str, AfterValidator(_section)], ...]
Selector = Annotated[str, AfterValidator(_selector)]
Phrases = tuple[Annotated[str, Field(min_length=3)], ...]
_NO_OTHER_KEYS = pydantic.ConfigDict(extra="forbid")


@pydantic.dataclasses.dataclass(frozen=True, config=_NO_OTHER_KEYS)
class Selectors:
    """CSS hints. Where one matches nothing, the generic path takes over."""

    title: Selector | None = None
    lead: Selector | None = None
    body: Selector | None = None
    published: Selector | None = None
    junk: Selector | None = None
    paywall: Selector | None = None
    sponsored: Selector | None = None


@pydantic.dataclasses.dataclass(frozen=True, config=_NO_OTHER_KEYS)
class Markers:
    """The portal's own labels, beside those of its language."""

    paywall: Phrases = ()
    sponsored: Phrases = ()
    press_release: Phrases = ()


@pydantic.dataclasses.dataclass(frozen=True, config=_NO_OTHER_KEYS)
class Portal:
    name: str
    home: Address
    feeds: tuple[Address, ...] = ()
    sitemaps: tuple[Address, ...] = ()
    sections: tuple[Address, ...] = ()
    """Listing pages."""
    delay: Annotated[float, Field(ge=0, le=3600, strict=True)] = 1.0
    hosts: Hosts = ()
    """Sites that belong to the portal beside its home's, each with its subdomains."""
    article_pattern: Annotated[str, AfterValidator(_pattern)] | None = None
    id_pattern: Annotated[str, AfterValidator(_id_pattern)] | None = None
    business_sections: Sections = ()
    sponsored_sections: Sections = ()
    excluded_sections: Sections = ()
    excluded_hosts: Hosts = ()
    selectors: Selectors = Selectors()
    markers: Markers = Markers()

    @property
    def site(self) -> str:
        return site_of(self.home)

    def owns(self, url: str) -> bool:
        """Whether this is an http(s) address on the portal's site or one of its subdomains, excluded or not."""
        return is_web_address(url) and _within(url, (self.site, *self.hosts))

    def excludes(self, url: str) -> bool:
        return _within(url, self.excluded_hosts) or _path(url).startswith(self.excluded_sections)

    def is_business(self, url: str) -> bool:
        return any(section in _path(url) for section in self.business_sections)

    def is_sponsored(self, url: str) -> bool:
        return any(section in _path(url) for section in self.sponsored_sections)

    def looks_like_article(self, url: str) -> bool:
        """A hint for choosing among a listing's links."""
        return bool(self.article_pattern and re.search(self.article_pattern, _path_and_query(url)))

    def key(self, url: str) -> str:
        match = self.id_pattern and self.owns(url) and re.search(self.id_pattern, _path_and_query(url))
        if match and (article_id := "-".join(filter(None, match.groups()))):
            return id_key(self.site, article_id)
        return article_key(url)


def _within(url: str, sites: tuple[str, ...]) -> bool:
    return f".{site_of(url)}".endswith(tuple(f".{site}" for site in sites))


def _path(url: str) -> str:
    return urlsplit(url).path.lower() + "/"


def _path_and_query(url: str) -> str:
    parts = urlsplit(clean_url(url))
    return f"{parts.path}?{parts.query}" if parts.query else parts.path


@dataclass(frozen=True, slots=True)
class Catalogue:
    portals: dict[str, Portal]
    broken: dict[str, Message]
    """What is wrong with each file that could not be read, by its portal's name."""


def load_portals(user_folder: Path | None = None) -> Catalogue:
    """The built-in portals and the user's, by name. A user's file takes the place of a built-in one of its name."""
    folders = filter(None, (BUILT_IN, user_folder))
    files = {file.stem: file for folder in folders for file in sorted(folder.glob("[!.]*.toml"))}
    catalogue = Catalogue({}, {})
    for name, file in files.items():
        try:
            catalogue.portals[name] = read_portal(file)
        except UserError as error:
            catalogue.broken[name] = error.message
    return catalogue


def read_portal(file: Path) -> Portal:
    try:
        return Portal(**{**tomllib.loads(file.read_text(encoding="utf-8-sig")), "name": file.stem})
    except pydantic.ValidationError as error:
        raise UserError("{file}: {faults:; }", file=file, faults=map(_explain, error.errors())) from None
    except (OSError, ValueError) as error:
        raise UserError("{file} cannot be read as TOML: {error}", file=file, error=error) from None


def _explain(error: Mapping[str, Any]) -> Text:
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    match error["type"]:
        case "missing":
            return Message("{key} is required", key=key)
        case "unexpected_keyword_argument":
            table = {"selectors": Selectors, "markers": Markers}.get(key.rpartition(".")[0], Portal)
            known = ", ".join(field.name for field in fields(table) if field.name != "name")
            return Message("{key} is not a known key (the keys are {known})", key=key, known=known)
        case "tuple_type":
            return Message('{key} must be a list, like ["...", "..."]', key=key)
        case "dataclass_type":
            return Message("{key} must be a table, under the heading [{key}]", key=key)
    return f"{key}: {error['msg'].removeprefix('Value error, ')}"


def portal_for(url: str, portals: Mapping[str, Portal]) -> Portal:
    """The portal that owns the address, or else one with no rules, named after the site."""
    if not is_web_address(url):
        raise UserError(
            "{url!r} is not a web address; write it in full, like https://www.example.lt/straipsnis", url=url
        )
    site = site_of(url)
    if owners := [portal for portal in portals.values() if portal.owns(url)]:
        return max(owners, key=lambda portal: len(portal.site))
    return Portal(name=site, home=f"{urlsplit(url).scheme}://{site}/")
