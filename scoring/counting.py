"""Turns stored tones and analysts' corrections into the counts behind every figure."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from scoring.passages import needed_keys, toward_keys
from store import articles, corrections, counts, mentions, tones
from store.corrections import Correction, Kind
from store.counts import Count, Facts, Flag, Tally
from store.database import Connection
from store.mentions import Reading
from store.records import Mention, Tone


def normalised(sentence: str) -> str:
    """What identifies a sentence through changes of spacing, punctuation and letter case."""
    return " ".join(re.findall(r"\w+", sentence.casefold()))


@dataclass(frozen=True, slots=True)
class Amendments:
    """The corrections in force on one article."""

    corrections: Sequence[Correction]
    tones: Mapping[tuple[int, int | None], Correction]
    """By sentence and company."""

    def flags(self, company: int) -> int:
        kinds = {each.kind for each in self.corrections if each.company in (None, company)}
        return (Kind.EXCLUSION in kinds) * Flag.EXCLUDED | (Kind.NOT_THIS_COMPANY in kinds) * Flag.NOT_THIS_COMPANY

    def whole(self, position: int, by_tool: int) -> int:
        correction = self.tones.get((position, None))
        return by_tool if correction is None or correction.tone is None else correction.tone

    def toward(self, position: int, company: int, by_tool: int, whole_by_tool: int) -> int:
        correction = self.tones.get((position, company))
        if correction and correction.tone is not None:
            return correction.tone
        # Where the tool gave one answer to both questions, a correction of the sentence mends both.
        return self.whole(position, by_tool) if by_tool == whole_by_tool else by_tool


def amendments(history: Iterable[Correction], sentences: Sequence[str]) -> Amendments:
    """Of two corrections of one sentence, the later holds."""
    standing = [each for each in history if not each.undone]
    positions = defaultdict(list)
    for position, sentence in enumerate(sentences):
        positions[normalised(sentence)].append(position)
    changed = {
        (position, each.company): each
        for each in standing
        if each.sentence is not None
        for position in positions[normalised(each.sentence)]
    }
    return Amendments(standing, changed)


def tally(labels: Iterable[int]) -> Tally:
    found = list(labels)
    return Tally(found.count(Tone.POSITIVE), found.count(Tone.NEGATIVE), found.count(Tone.NEUTRAL))


def recount(conn: Connection, article_ids: Collection[int]) -> None:
    """Makes the articles' counts anew, for every tool version. The caller holds the write lock."""
    readings = mentions.readings(conn, article_ids)
    facts = counts.facts(conn, readings)
    amended = _amendments(conn, readings)
    rows = []
    for version in tones.versions(conn):
        needed = {article: needed_keys(reading, version.reads_target) for article, reading in readings.items()}
        known = tones.known(conn, version.id, set().union(*needed.values()))
        attempts = tones.attempts(conn, version.id, readings)
        for article, reading in readings.items():
            scored = needed[article] <= known.keys() and reading.revision == facts[article].revision
            given_up = article in attempts and attempts[article].tries >= tones.MAX_TRIES
            state = 0 if scored else Flag.SET_ASIDE if given_up else Flag.PENDING
            rows += [
                _count(reading, facts[article], mention, version, known, amended.get(article, UNAMENDED), state)
                for mention in reading.mentions
            ]
    counts.replace(conn, article_ids, rows)


UNAMENDED = Amendments((), {})


def _amendments(conn: Connection, readings: Mapping[int, Reading]) -> dict[int, Amendments]:
    histories = defaultdict(list)
    for correction in corrections.history(conn, readings):
        histories[correction.article].append(correction)
    found = {}
    for article, stored in articles.by_ids(conn, histories).items():
        text = stored.document
        found[article] = amendments(histories[article], [text[start:end] for start, end in readings[article].sentences])
    return found


def _count(
    reading: Reading,
    facts: Facts,
    mention: Mention,
    version: tones.ToolVersion,
    known: Mapping[int, int],
    amended: Amendments,
    state: int,
) -> Count:
    flags = state | facts.flags | amended.flags(mention.company) | (0 if mention.prominent else Flag.PASSING)
    if state:
        return Count(reading.article, facts, mention.company, version.id, flags)
    whole = [known[key] for key in reading.passages]
    about = {position: known[key] for position, key in toward_keys(reading, mention, version.reads_target).items()}
    by_tool = corrected = tally(whole), tally(about.values())
    if amended.tones:
        flags |= Flag.CORRECTED
        corrected = (
            tally(amended.whole(position, tone) for position, tone in enumerate(whole)),
            tally(amended.toward(position, mention.company, tone, whole[position]) for position, tone in about.items()),
        )
    return Count(reading.article, facts, mention.company, version.id, flags, *corrected, *by_tool)
