"""A rule-based sentence splitter that keeps character offsets."""

import re
from collections.abc import Iterator
from functools import cache

from scoring.language.data import language_data
from scoring.language.dictionary import common_lemma, is_finite_verb
from scoring.language.text import composed
from store.records import Span

VERSION = "1"

# Every decision reads this many characters either side at most, which keeps the time linear.
REACH = 200
LONGEST_FOOTER = 600
# The words of "2024 m. kovo 5 d. apie 9 val.", which is no sentence.
LONGEST_DATELINE = 8

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_STOP = re.compile(r"""([.!?…][.!?…]*+)(?:[“”"»'’)\]]|\s[“”»](?!\w))*+""")
_NEXT = re.compile(r"""(\s*+)([-–—•*]\s*+)?((?:[„“"«‘‚'(\[]|,,){0,3}+\s?)([^\W_][\w\u0300-\u036f]{0,40})(\.\w*)?""")
_LAST_WORD = re.compile(r"(?:(?<![^\W\d_])([^\W\d_])\.\s?)?(?<![^\W\d_])([^\W\d_]++)$")
_NUMBERING = re.compile(r"(?:^\W{0,3}|[:;]\s)(?:\d{1,2}(?:\.\d{1,2}){0,5}|[IVX]{1,5})$")
_CLAUSE_BREAK = re.compile(r"[,;:]\s|(?<=\w{5})[.!?]\s")
_DASH = re.compile(r"\s[-–—]\s")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LETTERS = re.compile(r"[^\W\d_]+")
_CONTENT = re.compile(r"[^\W_]")
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b"


class _SplitRules:
    """The language's sentences.toml says what each list is for."""

    def __init__(self, language: str) -> None:
        data = language_data(language, "sentences")
        self.language = language
        self.leading = frozenset(data["leading"].split())
        self.trailing = frozenset(data["trailing"].split())
        self.closing = frozenset(data["closing"].split())
        self.lettered = frozenset(data["lettered"].split())
        self.counted = frozenset(data["counted"].split())
        self.currencies = frozenset(data["currencies"].split())
        self.initials = frozenset(data["initials"].split())
        self.openers = frozenset(data["openers"].split())
        self.institutions = frozenset(data["institutions"].split())
        self.domains = frozenset(data["domains"].split())
        self.predicate = re.compile(data["predicate"])
        self.counted_ends = re.compile(data["counted_ends"])
        self.footer = re.compile("|".join(data["footers"]))
        self.footer_hints = tuple(data["footer_hints"])


_rules = cache(_SplitRules)


def split(text: str, language: str = "lt") -> list[Span]:
    """The sentences of a text, without empty ones and copyright notices. A line break always ends one."""
    return _split_from(text, 0, _rules(language))


def split_document(document: str, language: str = "lt") -> list[Span]:
    """As `split`, but the first line is the title: one sentence, whatever it holds."""
    title = document.partition("\n")[0]
    heading = [_trimmed(document, 0, len(title))] if title.strip(_BLANK) else []
    return heading + _split_from(document, len(title), _rules(language))


def is_footer(text: str, language: str = "lt") -> bool:
    """Whether a sentence or a short paragraph is a copyright notice."""
    rules = _rules(language)
    if len(text) > LONGEST_FOOTER or not _hints_at_footer(text, rules):
        return False
    return rules.footer.search(" ".join(composed(text).lower().split())) is not None


def _hints_at_footer(text: str, rules: _SplitRules) -> bool:
    lowered = text.lower()
    return any(hint in lowered for hint in rules.footer_hints)


def _split_from(text: str, start: int, rules: _SplitRules) -> list[Span]:
    spans = [span for line in _LINE.finditer(text, start) for span in _split_line(text, *line.span(), rules)]
    if _hints_at_footer(text, rules):
        return [span for span in spans if not is_footer(text[span.start : span.end], rules.language)]
    return spans


def _split_line(text: str, start: int, end: int, rules: _SplitRules) -> Iterator[Span]:
    for stop in _STOP.finditer(text, start, end):
        following = _NEXT.match(text, stop.end(), end)
        if following and _ends_sentence(text[max(start, stop.start() - REACH) : stop.start()], stop, following, rules):
            if _CONTENT.search(text, start, stop.end()):
                yield _trimmed(text, start, stop.end())
            start = stop.end()
    if _CONTENT.search(text, start, end):
        yield _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Span:
    rest = text[start:end].lstrip(_BLANK)
    start = end - len(rest)
    return Span(start, start + len(rest.rstrip(_BLANK)))


def _ends_sentence(before: str, stop: re.Match[str], following: re.Match[str], rules: _SplitRules) -> bool:
    space, dash, opening, word, dotted = following.groups("")
    mark, closed = stop[1], stop[0] != stop[1]
    if not space and not _lost_its_space(before, word, rules):
        return False
    if word[0].islower() and not (mark == "." and not dash and _is_lower_case_name(opening, word, dotted, rules)):
        return False
    if mark != ".":
        if closed and (dash or opening.startswith("(")):
            return False
        return _CONTENT.search(before) is not None and (not closed or _ends_quotation(before, following, rules))
    if before[-8:].isalpha() and len(before) >= 8:
        return True
    if _NUMBERING.search(before.lstrip()[-24:]):
        return False
    return _ends_at_full_stop(before, closed, following, rules)


def _lost_its_space(before: str, word: str, rules: _SplitRules) -> bool:
    """Tells "pelnas.Pernai" from "R.Karbauskis", "Pigu.Lt" and "3.5"."""
    tail = before[-4:]
    return tail.isalpha() and tail.islower() and word.istitle() and word.lower() not in rules.domains


def _is_lower_case_name(opening: str, word: str, dotted: str, rules: _SplitRules) -> bool:
    """Such as "airBaltic" and "lrytas.lt", which keep their small letter at a sentence's start."""
    return not word.islower() or dotted[1:] in rules.domains or opening.startswith("„")


def _ends_quotation(before: str, following: re.Match[str], rules: _SplitRules) -> bool:
    """Tells quoted speech from a title inside a sentence: laida „Kas ir kodėl?“ Vilniuje nerodoma."""
    lead_in, quote, _ = before.rpartition("„")
    is_title = bool(quote) and lead_in.rstrip()[-1:].isalnum()
    return not is_title or _opens_sentence(before, following, rules)


def _ends_at_full_stop(before: str, closed: bool, following: re.Match[str], rules: _SplitRules) -> bool:
    last = _LAST_WORD.search(composed(before[-14:]))
    if not last:
        return True
    written, word = last[2], following[4]
    short = f"{last[1]}.{written}".lower()
    if short not in rules.leading and short not in rules.closing:
        short = written.lower()
    if written.istitle() and (len(written) == 1 or short in rules.initials):
        return closed or _ends_at_initial(before, following, rules)
    if len(written) > 1 and written.isupper():
        return not (word.upper() == word and (short in rules.leading or short in rules.trailing))
    if short in rules.leading:
        return closed or (
            word.istitle() and word.lower() in rules.openers and not (last[1] or following[3] or following[5])
        )
    if short in rules.counted and word[0].isdigit() and not _YEAR.fullmatch(word):
        return False
    if short in rules.closing:
        return not following[3].startswith("(")
    if short in rules.trailing:
        in_brackets = not closed and before.rfind("(") > before.rfind(")")
        return not in_brackets and _opens_sentence(before, following, rules)
    return True


def _ends_at_initial(before: str, following: re.Match[str], rules: _SplitRules) -> bool:
    if before[-2:-1] in ("°", "/") or before[-2:-1].isdigit() or following[3] == "„":
        return True
    is_label = not rules.lettered.isdisjoint(composed(before).lower().split()[-2:-1])
    return not following[5] and (is_label or following[4].lower() in rules.openers)


def _opens_sentence(before: str, following: re.Match[str], rules: _SplitRules) -> bool:
    """After an abbreviation, an ordinary word owes its capital to a new sentence. A name needs a verb on each side."""
    _, dash, opening, word, dotted = following.groups("")
    word = composed(word)
    if (
        word.lower() in rules.currencies
        or opening.startswith(("(", "["))
        or (dash and word.lower() not in rules.openers)
    ):
        return False
    after = following.string[following.start(4) : min(following.start(4) + REACH, following.endpos)]
    after = " ".join(composed(after).split())
    if word.istitle() and not opening and not (dotted and len(word) <= 2):
        if word.lower() in rules.openers:
            return True
        lemma = common_lemma(word, rules.language)
        if lemma and lemma not in rules.institutions and not dotted:
            return len(before.split()) > LONGEST_DATELINE or _stands_alone(before, rules)
    clause_before, clause_after = _CLAUSE_BREAK.split(before)[-1], after
    for end in (_CLAUSE_BREAK, _DASH, rules.counted_ends):
        clause_after = end.split(clause_after, maxsplit=1)[0]
    return len(clause_after.split()) > 1 and _stands_alone(clause_before, rules) and _stands_alone(clause_after, rules)


def _stands_alone(clause: str, rules: _SplitRules) -> bool:
    clause = " ".join(composed(clause).split())
    return bool(rules.predicate.search(clause)) or any(
        is_finite_verb(word, rules.language) for word in _LETTERS.findall(clause)
    )
