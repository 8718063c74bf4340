"""What an element's class, id and microdata say that it is. These are hints: structure can overrule them."""

import re
from functools import cache, lru_cache

from scoring.language.data import language_data


class Hint:
    """Bits of a plain integer: an `IntFlag` is too slow to test on every element."""

    JUNK, LEAD, BODY, BYLINE, QUOTE, PAYWALL, BREADCRUMB, PICTURE, HIDDEN, RULED_OUT = (1 << bit for bit in range(10))
    OTHERS = 1 << 10
    """Junk that holds prose of its own: comments, other stories, notices."""
    ENTRY = 1 << 11
    """A body by a name that publishing systems keep for the article's own."""
    TITLE = 1 << 12


_NAMES = {
    "others": r"comment(?!ary)|reply|disqus|related|recommend|similar|popular|latest|trending|teaser|also|read ?more|"
    r"more news|footer|foot\b|copyright|disclaimer|cookie|consent|gdpr|newsletter|subscri|donat|caption|bio\b|"
    r"^sidebar$|about author|author (?:box|info|desc)",
    "junk": r"side ?bar|aside|widget|masthead|site (?:header|title|name|desc|brand)|logo\b|slogan|tagline|"
    r"top ?bar|menu|nav\b|navbar|"
    r"navigation|pagination|pager|share|sharing|social|follow|promo(?!ted)|banner|advert|ads?\b|"
    r"adsby|dfp|credit|gallery|slider|carousel|swiper|player|embed|twitter|instagram|fb\b|tiktok|poll|quiz|"
    r"rating|tags\b|taglist|keywords|modal|pop ?up|login|sr only|screen reader|visually hidden",
    "picture": r"photo|foto|image|img|picture|thumb|media\b|video",
    "lead": r"lead\b|intro|summary|standfirst|perex|excerpt|sub ?title|subhead|description|abstract|annotation",
    "body": r"(?:article|entry|post|story|news|single|main|full) ?(?:body|content|text)|text\b|paragraph|prose",
    "entry": r"(?:article|entry|post|story) ?(?:body|content)(?! \w)|item full text|field name body",
    "byline": r"author|byline|meta\b|post ?meta|date|time\b|publish|posted|source|signature",
    "quote": r"quote|pullquote|blockquote",
    "paywall": r"pay ?wall|paid content|(?:premium|content|article) (?:lock|wall|gate)|locked|subscribers only",
    "title": r"title|headline|(?:content)?heading",
    "breadcrumb": r"bread ?crumb",
}
_ONLY_ENTRY = re.compile(rf"(?:^|\| )(?:{_NAMES['entry']})")
_WORD_BREAK = re.compile(r"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# "has-sidebar" is no sidebar, WordPress adds a class for each of a post's tags, and "text-center" holds no article.
_SAYS_NOTHING = re.compile(
    r"(?:^|[-_])(?:has|with|without|no|not|non)[-_].*|^(?:tag|category|format|text|bg)-(?!lead|block|content).*|"
    r"^elementor-widget.*|^field--?type.*|^comments?-(?:open|closed|enabled)$"
)


@lru_cache(maxsize=20_000)
def hints_of(names: str, language: str) -> int:
    parts = (_SAYS_NOTHING.sub("", name) for name in names.split())
    spelled = " | ".join(_WORD_BREAK.sub(" ", part) for part in parts).lower()
    found = sum(hint for hint, pattern in _patterns(language) if pattern.search(spelled))
    if _ONLY_ENTRY.search(spelled):
        return found & ~(Hint.JUNK | Hint.OTHERS)
    return found | Hint.JUNK if found & Hint.OTHERS else found


@cache
def _patterns(language: str) -> list[tuple[int, re.Pattern[str]]]:
    local = language_data(language, "pages")["names"]
    return [
        (getattr(Hint, name.upper()), re.compile(rf"\b(?:{'|'.join([english, *local.get(name, [])])})"))
        for name, english in _NAMES.items()
    ]
