"""What a page declares about itself: meta tags, JSON-LD and the canonical link."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from crawler.extraction.page.layout import Element
from scoring.language.text import visible_text

_ARTICLE_TYPE = re.compile(r"Article|Posting|Report")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    canonical: str
    meta: dict[str, str]
    """By lower-case name; the first of each."""
    article: dict[str, Any]
    """The JSON-LD of the page's own article, if there is one."""
    page: dict[str, Any]
    """The JSON-LD of the page itself."""
    scripts: list[str]
    time_elements: list[Element]
    """Elements that give a publication time. Teasers and comments have them too."""

    def first(self, *names: str) -> str:
        return next((self.meta[name] for name in names if name in self.meta), "")

    @property
    def titles(self) -> list[str]:
        headline = names_in(self.article.get("headline"))
        return list(filter(None, (headline, self.first("og:title"), self.first("twitter:title"), self.title)))

    @property
    def description(self) -> str:
        return self.first("og:description", "description") or names_in(self.article.get("description"))

    @property
    def declares_article(self) -> bool:
        return bool(self.article) or self.first("og:type").lower() == "article" or "article:published_time" in self.meta

    @property
    def declares_listing(self) -> bool:
        return not self.article and bool(re.search("Collection|SearchResults|Profile", str(self.page.get("@type"))))


def read_metadata(root: Element) -> Metadata:
    title, canonical, scripts, time_elements = "", "", [], []
    meta: dict[str, str] = {}
    nodes: list[dict[str, Any]] = []
    for element in root.iter("meta", "link", "script", "title", "time"):
        if _gives_time(element):
            time_elements.append(element)
        elif element.tag == "meta":
            content = visible_text(html.unescape(element.get("content", "")))
            for name in filter(None, map(element.get, ("property", "name", "itemprop")) if content else ()):
                meta.setdefault(name.lower(), content)
        elif element.tag == "link":
            if element.get("rel", "").lower() == "canonical":
                canonical = canonical or element.get("href", "").strip()
        elif element.tag == "title":
            title = title or visible_text(element.text or "")
        elif element.tag == "time":
            continue
        elif "ld+json" in element.get("type", ""):
            with suppress(ValueError, RecursionError):
                nodes.extend(_top_nodes(json.loads(element.text or "", strict=False)))
        elif element.text:
            scripts.append(element.text)
    articles = [node for node in nodes if _ARTICLE_TYPE.search(str(node.get("@type")))]
    shown = f"{title} {meta.get('og:title', '')}"
    own = [node for node in articles if len(articles) == 1 or names_in(node.get("headline"))[:25] in shown]
    page = next((node for node in nodes if "Page" in str(node.get("@type"))), {})
    return Metadata(title, canonical, meta, max(own, key=len, default={}), page, scripts, time_elements)


def _gives_time(element: Element) -> bool:
    left_to_scripts = element.tag == "time" and not len(element) and not (element.text or "").strip()
    named = "datePublished" in element.get("itemprop", "") or element.get("pubdate") is not None
    return named or (left_to_scripts and not is_revision_time(element))


def is_revision_time(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('itemprop', '')}".lower()
    # Blog themes add "updated" to their only date, since the hAtom format demands one.
    return bool(re.search("updat|modif|edited", names)) and not re.search(r"publish|date (?:.* )?updated\b", names)


def _top_nodes(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for item in data:
            yield from _top_nodes(item)
    elif isinstance(data, dict):
        yield data
        yield from _top_nodes([data[key] for key in ("@graph", "mainEntity") if key in data])


def names_in(value: Any) -> str:
    """A JSON value that may be a text, a named thing or a list of either."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return ", ".join(visible_text(html.unescape(name)) for name in names if isinstance(name, str) and name.strip())


def objects_in(data: Any) -> Iterator[dict[str, Any]]:
    """Every object of a JSON value, outermost first, each once even where they refer to each other."""
    queue, seen = [data], set()
    for item in queue:
        if isinstance(item, dict | list) and id(item) not in seen:
            seen.add(id(item))
            queue.extend(item.values() if isinstance(item, dict) else item)
            if isinstance(item, dict):
                yield item
