"""What stands around a name, within its line."""

import re
from functools import cached_property

from scoring.mentions.names import QUOTES
from scoring.mentions.vocabulary import Vocabulary

REACH = 60
ABROAD_WITHIN = 4
DASHES = "-–—"

_OPENING = (*"„“\"«‘‚'”", ",,", "„ ")
_CLOSING = r"""(?:\s?[“”»](?!\w)|["'’‘“”])"""
_CLOSES = re.compile(_CLOSING)
_CLOSES_SOON = re.compile(rf"(?:[\s-][^\W_]+(?:\.\d)?){{1,4}}{_CLOSING}")
_WORD_BEFORE = re.compile(r"(?<![^\W_])(?:([^\W_]\.)\s?|([^\W_]++)\s{1,2})$")
_WORD_AFTER = re.compile(r"\s{1,2}([^\W_]+)")
_FORM_AFTER = re.compile(r",\s(\w+)\b\s*(.?)")
_DOMAIN = re.compile(r"\.(\w+)")
_ADDRESS = re.compile(r"(?:://|www\.|@)\S*$")
_WORD_START = re.compile(r"\b[^\W\d_]{2}")


class NameContext:
    def __init__(self, text: str, start: int, end: int, vocabulary: Vocabulary) -> None:
        self.before = text[max(0, start - REACH) : start].rpartition("\n")[2]
        self.after = text[end : end + REACH].partition("\n")[0]
        self.vocabulary = vocabulary
        self.opens_quotation = self.before.endswith(_OPENING)
        self.is_quoted = self.opens_quotation and _CLOSES.match(self.after) is not None

    @cached_property
    def previous(self) -> str:
        """The word before, if only a space parts them, or an initial with its full stop."""
        word = _WORD_BEFORE.search(self.before[-24:])
        return word[1] or word[2] if word else ""

    @cached_property
    def next(self) -> str:
        word = _WORD_AFTER.match(self.after)
        return word[1] if word else ""

    @property
    def opens_quoted_name(self) -> bool:
        return self.opens_quotation and _CLOSES_SOON.match(self.after) is not None

    @property
    def has_legal_form(self) -> bool:
        forms = self.vocabulary.legal_forms
        last = "".join(self.before.rstrip(QUOTES + ",").split()[-1:]).lstrip("(")
        if last.upper() in forms and not last.islower() and not self.before.endswith(", "):
            return True
        # In "Rūta, UAB „Alfa“ vadovė" the form belongs to the next name.
        after = _FORM_AFTER.match(self.after)
        return after is not None and after[1] in forms and not (after[2].isupper() or after[2] in set(QUOTES))

    @cached_property
    def domain(self) -> str:
        """The ".lt" that follows, if any."""
        domain = _DOMAIN.match(self.after)
        return domain[0] if domain and domain[1].lower() in self.vocabulary.domains else ""

    @property
    def in_address(self) -> bool:
        return not self.before[-1:].isspace() and _ADDRESS.search(self.before) is not None

    @property
    def placed_abroad(self) -> bool:
        """As in "Lenkijos naftos koncernas „Orlen“"."""
        return not self.vocabulary.abroad.isdisjoint(self.before.lower().split()[-ABROAD_WITHIN:])

    @property
    def ends_double_surname(self) -> bool:
        return self.before.endswith("-") and self.vocabulary.surname.search(self.before[:-1]) is not None

    @property
    def after_dash(self) -> bool:
        return self.before.rstrip().endswith(tuple(DASHES))

    @property
    def inside_sentence(self) -> bool:
        """Where a capital is not owed to the start of a sentence or of quoted speech."""
        lead_in = self.before.rstrip().rstrip(DASHES + "(").rstrip().rstrip(QUOTES + ")")
        if self.opens_quotation or not any(map(str.isalpha, lead_in)):
            return False
        return lead_in[-1].isalnum() or lead_in[-1] in ",;%"

    @cached_property
    def among_small_letters(self) -> bool:
        """Not in a headline set in capitals, or with every word capitalised."""
        neighbours = [word for word in (self.previous, self.next) if word.isalpha()]
        if neighbours and all(word.isupper() and len(word) > 3 for word in neighbours):
            return False
        starts = _WORD_START.findall(f"{self.before} {self.after}")
        return any(map(str.islower, starts)) or (len(starts) == 1 and starts[0].istitle())
