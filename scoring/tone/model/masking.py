"""Hiding names from the trained models, so that no company's name can help or harm it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scoring.language.data import language_data
from store.records import Span

OPENING, CLOSING = '„“"«‘', '“”"»’'
QUOTED = re.compile(rf"(?<!\w)(?:[{OPENING}]|,,)([^\W_](?:[\w\u0300-\u036f&+'’./-]| (?=\S)){{0,59}})[{CLOSING}]")
SPEECH_AFTER = re.compile(r", ?[–—-]")
UNDECLINED = re.compile(r"(?:[A-Z]{2}|[qwxQWX][a-z]*)\W?$")
"""TUI, Huawei and Williams only look like datives."""
LONGEST_NAME = 4


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    targets: tuple[tuple[Span, ...], ...]
    """Where each company's stand-ins are."""


def mask_names(text: str, targets: Sequence[Sequence[Span]] = ()) -> Masked:
    """Replaces the words for each of the given companies, and every other name in quotation marks."""
    wanted = [[_with_quotes(text, span) for span in target] for target in targets]
    pieces: list[str] = []
    found: list[list[Span]] = [[] for _ in targets]
    owners = {span.start: company for company, target in enumerate(wanted) for span in target}
    read = written = 0
    for number, name in enumerate(_merged([*quoted_names(text), *(span for target in wanted for span in target)])):
        before, stand_in = text[read : name.start], _stand_in(number, text[name.start : name.end])
        start = written + len(before)
        read, written = name.end, start + len(stand_in)
        pieces += before, stand_in
        for company in {owners[position] for position in range(*name) if position in owners}:
            found[company].append(Span(start, written))
    return Masked("".join(pieces) + text[read:], tuple(map(tuple, found)))


def quoted_names(text: str) -> Iterable[Span]:
    for match in QUOTED.finditer(text):
        name, start, end = match[1], match.start(), match.end()
        words = name.split()
        capitalised = words[0] != words[0].lower() or words[0][0].isdigit()
        ends_text = len(text) - end <= 1
        is_speech = (
            name.endswith(".")
            or SPEECH_AFTER.match(text, end)
            or (ends_text and (start == 0 or text.endswith(": ", 0, start)))
        )
        opens_headline = start == 0 and text.startswith(":", end)
        if capitalised and len(words) <= LONGEST_NAME and not is_speech and not _is_clause(words, opens_headline):
            yield Span(start, end)


def _is_clause(words: Sequence[str], opens_headline: bool) -> bool:
    signs = language_data("lt", "tone")
    in_lower_case = sum(word.islower() for word in words[1:])
    spoken = any(
        word in signs["speech_words"] or word.endswith(tuple(signs["first_person_endings"]))
        for word in map(str.lower, words)
    )
    # A name of several common words nearly always starts with a genitive: „Vilniaus šilumos tinklai“.
    unlike_a_name = in_lower_case > 1 and not words[0].endswith(tuple(signs["genitive_endings"]))
    return (spoken and in_lower_case > 0) or (opens_headline and unlike_a_name)


def _with_quotes(text: str, span: Span) -> Span:
    start, end = span
    if start > 0 and end < len(text) and text[start - 1] in OPENING and text[end] in CLOSING:
        return Span(start - 1, end + 1)
    return span


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start < merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _stand_in(number: int, name: str) -> str:
    words = language_data("lt", "tone")
    bare = "" if UNDECLINED.search(name) else name.rstrip(CLOSING).lower()
    endings = (ending for ending, signs in words["case_endings"].items() if bare.endswith(tuple(signs)))
    return f"„{words['stand_ins'][number % len(words['stand_ins'])]}{next(endings, words['plain_ending'])}“"
