"""An article that the page holds only as JSON, for its scripts to draw: JSON-LD, Next, Nuxt or a plain variable."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from crawler.extraction.page.metadata import Metadata, names_in, objects_in
from scoring.language.text import words_only

_TITLE = ("headline", "title")
_LEAD = ("lead", "summary", "intro", "introduction", "perex")
_BODY = (
    "articleBody",
    "content",
    "body",
    "bodyHtml",
    "contentHtml",
    "html",
    "text",
    "blocks",
    "paragraphs",
    "fragments",
)
_INNER = (*_BODY, "rendered", "children", "data", "attrs", "value")
_PUBLISHED = (
    "datePublished",
    "publishedAt",
    "published_at",
    "publishAt",
    "publishDate",
    "published",
    "pubfromdate",
    "date",
)
_NOT_TEXT = re.compile("image|photo|galler|video|embed|related|teaser|banner|advert|promo|^ads?$|^html$", re.IGNORECASE)
_OBJECT_START = re.compile(r'^\s*(?=[\[{])|=\s*(?=\{\s*")')
_MOST_TRIES = 20


@dataclass(frozen=True, slots=True)
class Embedded:
    title: str
    html: str
    published: str = ""
    author: str = ""


def from_json_ld(metadata: Metadata) -> Embedded | None:
    return _embedded(metadata.article)


def from_scripts(metadata: Metadata, url: str) -> Embedded | None:
    """Only an object that has the page's own title or address: the same data also holds other stories."""
    titles = [words_only(title) for title in metadata.titles]
    slug = url.partition("?")[0].rstrip("/").rpartition("/")[2]
    found = []
    for node in objects_in([value for script in metadata.scripts for value in _values(script)]):
        title = words_only(_first(node, _TITLE))
        titled = title and any(title in shown and len(title) > 0.4 * len(shown) for shown in titles)
        addressed = len(slug) > 12 and any(slug in _first(node, (key,)) for key in ("slug", "url", "path", "href"))
        if title and (titled or addressed) and (article := _embedded(node)):
            found.append(article)
    return max(found, key=lambda article: len(article.html), default=None)


def _values(script: str) -> Iterator[Any]:
    if not any(f'"{key}"' in script for key in _TITLE):
        return
    position = 0
    for _ in range(_MOST_TRIES):
        if not (match := _OBJECT_START.search(script, position)):
            return
        position = match.end() + 1
        with suppress(ValueError, RecursionError):
            value, position = json.JSONDecoder(strict=False).raw_decode(script, match.end())
            yield _linked(value) if isinstance(value, list) else value


def _linked(table: list[Any]) -> list[Any]:
    """Nuxt writes a flat table in which a number inside an object or a list stands for another row."""

    def row(value: Any) -> Any:
        return table[value] if type(value) is int and 0 <= value < len(table) else value

    for entry in table:
        if isinstance(entry, dict):
            entry.update({key: row(value) for key, value in entry.items()})
        elif isinstance(entry, list):
            entry[:] = map(row, entry)
    return table


def _first(node: dict[str, Any], keys: tuple[str, ...]) -> str:
    for key in keys:
        value = node.get(key)
        if isinstance(value, dict):
            value = value.get("rendered") or value.get("$date") or value.get("text")
        if text := str(value) if type(value) is int else names_in(value):
            return text
    return ""


def _embedded(node: dict[str, Any]) -> Embedded | None:
    with suppress(RecursionError):
        if body := max((_html(node.get(key), set()) for key in _BODY), key=len):
            lead = next(filter(None, (_html(node.get(key), set()) for key in _LEAD)), "")
            author = _first(node, ("author", "authors", "contributors"))
            return Embedded(_first(node, _TITLE), lead + body, _first(node, _PUBLISHED), author)
    return None


def _html(value: Any, seen: set[int]) -> str:
    """Text, HTML, or an editor's tree of blocks."""
    if isinstance(value, str):
        if re.search(r"&lt;/?p\b", value):
            value = html.unescape(value)
        is_html = re.search(r"<(?:p|div|br)\b", value)
        return value if is_html else "".join(f"<p>{line}</p>" for line in value.splitlines() if line.strip())
    if not isinstance(value, list | dict) or id(value) in seen:
        return ""
    seen.add(id(value))
    if isinstance(value, list):
        if value and all(
            isinstance(run, dict) and run.get("type", run.get("_type")) in ("text", "span") for run in value
        ):
            runs = [str(run.get("text", "")) for run in value]
            if any(runs) and not all(run.endswith((".", "!", "?")) for run in runs):
                return _html("".join(runs), seen)
        return "".join(_html(item, seen) for item in value)
    if _NOT_TEXT.search(names_in([value.get(key) for key in ("type", "_type", "__typename", "__component")])):
        return ""
    return next(filter(None, (_html(value.get(key), seen) for key in _INNER)), "")
