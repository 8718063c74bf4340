"""The article's paragraphs: the lead and the body's lines, without what is set among them."""

import re
from collections.abc import Container, Sequence
from itertools import chain, groupby, pairwise, takewhile

from more_itertools import split_when

from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import HEADINGS, Box, Line
from crawler.extraction.page.vocabulary import phrases
from scoring.language.dates import find_moment
from scoring.language.sentences import LONGEST_FOOTER, is_footer, split
from scoring.language.text import lower_words, words_only

_CODE = re.compile(r'\s*[{\[]+\s*"|.*\bfunction\s*\(')
_PLACEHOLDER = re.compile(r"\[\[[^\[\]]{1,80}\]\]|\[/?(?:caption|gallery|embed|vc_)[^\[\]]{0,200}\]")


def article_lines(boilerplate: Boilerplate, body: list[Box], description: str) -> list[Line]:
    headline = boilerplate.headline
    lines = [
        line
        for box in body
        for line in boilerplate.layout.within(box)
        if not (headline and line.index <= headline.index < box.end) and _is_text(line, box, boilerplate)
    ]
    lines = _trimmed(_before_the_end(lines, boilerplate), boilerplate)
    if lines:
        lines = _lead(boilerplate, body[0], lines, description) + lines
    return _without_repeats(lines, headline)


def paragraphs(lines: list[Line], language: str) -> list[tuple[Line, str]]:
    """Each with its first line. A table's row is one, and so is a sentence that `<br>` broke."""
    groups = list(split_when(lines, lambda previous, line: not _runs_on(previous, line)))
    texts = (" ".join(_own_words(line, language) for line in group) for group in groups)
    return [(group[0], _PLACEHOLDER.sub("", text)) for group, text in zip(groups, texts, strict=True)]


def _runs_on(previous: Line, line: Line) -> bool:
    if line.box is previous.box:
        return line.text[0].islower() and not previous.ends_sentence
    return line.box.tag in ("td", "th") and line.box.parent is previous.box.parent


def _is_text(line: Line, container: Box, boilerplate: Boilerplate) -> bool:
    if (
        boilerplate.in_apart(line, container)
        or _CODE.match(line.text[:200])
        or not _PLACEHOLDER.sub("", line.text).strip()
    ):
        return False
    # A sentence may be all link, but then its full stop is usually left outside.
    if line.is_link and not (line.text.endswith(".") and line.box.tag == "p" and line.linked < len(line.text)):
        return False
    if _introduces_links(line, boilerplate):
        return False
    language, lower = boilerplate.layout.language, line.text.lower()
    inner = list(takewhile(lambda box: box is not container and box.end - box.start < 6, line.box.upwards()))
    if len(lower) < 150 and any(box.hints & Hint.BYLINE for box in inner):
        return False
    if len(lower) < 300 and phrases(language, "captions").search(lower):
        return False
    return not phrases(language, "asides").match(lower) and bool(_own_words(line, language))


def _introduces_links(line: Line, boilerplate: Boilerplate) -> bool:
    if len(line.text) > 60 or not (line.box.tag in HEADINGS or line.text.endswith(":")):
        return False
    return any(
        after.is_link and len(after.text) >= 25 for after in boilerplate.layout.lines[line.index + 1 : line.index + 2]
    )


def _own_words(line: Line, language: str) -> str:
    """A paragraph may end in another story's linked title."""
    pointer = line.linked >= 25 and phrases(language, "pointers").search(line.text.lower())
    return _without_notice(line.text[: pointer.start()].rstrip() if pointer else line.text, language)


def _without_notice(text: str, language: str) -> str:
    """A copyright notice is a paragraph of its own, or the end of the last one."""
    if not is_footer(text[-LONGEST_FOOTER:], language):
        return text
    end = 0
    for sentence in split(text, language):
        if text[end : sentence.start].strip():
            break
        end = sentence.end
    return text[:end] if end >= 60 else ""


def _before_the_end(lines: list[Line], boilerplate: Boilerplate) -> list[Line]:
    """Comments and a paywall's offers may share the article's container."""
    first = next((line for line in lines if line.is_prose), None)
    comments, paywall = (phrases(boilerplate.layout.language, topic) for topic in ("comments", "paywall"))
    for line in boilerplate.layout.lines[first.index + 1 : lines[-1].index + 1] if first else ():
        lower = line.text.lower() if len(line.text) < 200 else ""
        is_wall = paywall.search(lower) and not any(box.hints & Hint.HIDDEN for box in line.box.upwards())
        if is_wall or (line.box.tag in HEADINGS and not line.linked and comments.match(lower)):
            return [kept for kept in lines if kept.index < line.index]
    return lines


def _trimmed(lines: list[Line], boilerplate: Boilerplate) -> list[Line]:
    """Without the bylines, dates and buttons at either end."""
    credits = phrases(boilerplate.layout.language, "credits")
    first_prose = next((line.index for line in lines if line.is_prose), 0)
    # Editors also type a list as one short paragraph after another. A signature has fewer lines.
    runs = (list(run) for _, run in groupby(lines, lambda line: (line.is_prose, line.box.parent, line.box.tag)))
    typed = (run for run in runs if len(run) > 3 and (run[0].box.tag == "p" or run[0].box is run[-1].box))
    listed = {line.index for run in typed for line in run}

    def is_boilerplate(line: Line) -> bool:
        if credits.fullmatch(line.text.lower()) or _is_dateline(line, boilerplate.layout.language):
            return True
        if len(line.text) < 45 and line.text.endswith(":"):
            return True
        is_item = line.index > first_prose and (line.index in listed or _is_item(line, lines[0]))
        return not (line.ends_sentence or line.is_prose or len(line.text) >= 70 or is_item)

    kept = [index for index, line in enumerate(lines) if not is_boilerplate(line)]
    if not kept:
        return []
    start = kept[0]
    if start and _is_subheading(lines[start - 1], lines[start]):
        start -= 1
    return lines[start : kept[-1] + 1]


def _is_item(line: Line, first: Line) -> bool:
    return any(box.tag in ("li", "td") for box in (line.box, *line.boxes_outside(first.box)[:2]))


def _is_dateline(line: Line, language: str) -> bool:
    """A date with at most a name or a label before it, as against a sentence that has a date in it."""
    if len(line.text) > 120 or not (first_digit := re.search(r"\d", line.text)):
        return False
    labelled = not any(word.islower() for word in line.text[: first_digit.start()].split())
    ends_in_time = re.search(r"\d ?\w{0,3}\.?$", line.text) or not line.ends_sentence
    return (
        labelled
        and bool(ends_in_time)
        and len(line.text.split()) <= 16
        and find_moment(line.text, language) is not None
    )


def _is_subheading(line: Line, following: Line) -> bool:
    beside = line.box.parent is following.box.parent and line.index + 1 == following.index
    is_bold = any(child.tag in ("b", "strong") for child in line.box.element) and line.box.tag == "p"
    return beside and (line.box.tag in HEADINGS or is_bold) and not re.search(r"\d{4}", line.text)


def _lead(boilerplate: Boilerplate, container: Box, body: list[Line], description: str) -> list[Line]:
    """Prose between the headline and the body. Captions stand there too, so it has to earn its place."""
    first, headline = body[0].index, boilerplate.headline
    start = headline.index + 1 if headline and headline.index < first else max(0, first - 8)
    opening, rest = words_only(description)[:40], words_only(" ".join(line.text for line in body[:3]))
    lead = []
    for line in boilerplate.layout.lines[start : min(first, start + 150)]:
        if len(line.text) < 30 or line.is_link or words_only(line.text)[:-1] in rest:
            continue
        own = list(takewhile(lambda box: body[0] not in box, line.box.upwards()))
        described = len(opening) > 20 and words_only(line.text[:80]).startswith(opening)
        named = any(box.hints & Hint.LEAD for box in own[:3])
        plain = line.is_prose and headline is not None and start > headline.index
        if not (described or named or plain) or _is_dateline(line, boilerplate.layout.language):
            continue
        # What both its name and the description call the lead is one, wherever it stands.
        if _is_text(line, line.box if described and named else container, boilerplate):
            lead.append(line)
    return lead


def _is_quotation(line: Line) -> bool:
    marked = any(box.hints & Hint.QUOTE for box in (line.box, line.box.parent) if box)
    return marked or (line.text[0] in '„“"' and line.text[-1] in '“”"')


def _without_repeats(lines: list[Line], headline: Line | None) -> list[Line]:
    """Without pull quotes, and without the second copy that pages keep for small screens."""
    quotes = set(filter(_is_quotation, lines))
    others = [lower_words(line.text) for line in lines if line not in quotes] if quotes else []
    said_pairs, said_words = {pair for found in others for pair in pairwise(found)}, set(chain(*others))
    seen = {headline.text} if headline else set()
    kept = []
    for line in lines:
        found = lower_words(line.text) if line in quotes else []
        # An editor may reword a pull quote, but then it lacks the quotation marks of real speech.
        reworded = not any(mark in line.text for mark in '„“"') and _share(found, said_words) > 0.7
        pulled = reworded or _share(list(pairwise(found)), said_pairs) > 0.5
        if not pulled and (line.text not in seen or len(line.text) < 30):
            kept.append(line)
        seen.add(line.text)
    return kept


def _share(parts: Sequence[object], said: Container[object]) -> float:
    return sum(part in said for part in parts) / max(len(parts), 1)
