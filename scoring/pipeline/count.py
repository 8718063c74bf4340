"""Turns stored tones and analysts' corrections into the counts behind every figure."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from scoring.pipeline.passages import needed_keys, toward_keys
from store.news import articles
from store.postgres.connection import Connection
from store.records import Mention, Tone
from store.review import corrections
from store.review.corrections import Correction, CorrectionKind
from store.scoring import counts, mentions, tones
from store.scoring.counts import ArticleFacts, Count, Flag, Tally
from store.scoring.mentions import MatchedArticle


def normalised(sentence: str) -> str:
    """What identifies a sentence through changes of spacing, punctuation and letter case."""
    return " ".join(re.findall(r"\w+", sentence.casefold()))


@dataclass(frozen=True, slots=True)
class ActiveCorrections:
    """The corrections in force on one article."""

    corrections: Sequence[Correction]
    tones: Mapping[tuple[int, int | None], Correction]
    """By sentence and company."""
    of_sentences: Mapping[int, Sequence[Correction]]
    """By sentence, the corrections of it as a whole, overruled ones included."""
    tool: str

    def flags(self, company: int) -> int:
        kinds = {each.kind for each in self.corrections if each.company in (None, company)}
        return (CorrectionKind.EXCLUSION in kinds) * Flag.EXCLUDED | (
            CorrectionKind.NOT_THIS_COMPANY in kinds
        ) * Flag.NOT_THIS_COMPANY

    def whole(self, position: int, by_tool: int) -> int:
        correction = self.tones.get((position, None))
        return by_tool if correction is None or correction.tone is None else correction.tone

    def toward(self, position: int, company: int, by_tool: int, whole_by_tool: int) -> int:
        correction = self.tones.get((position, company))
        if correction and correction.tone is not None:
            return correction.tone
        return self.whole(position, by_tool) if self.reaches(position, company, by_tool, whole_by_tool) else by_tool

    def reaches(self, position: int, company: int, by_tool: int, whole_by_tool: int) -> bool:
        """Where the tool gives one answer to both questions, or once did, a correction of the sentence mends both."""
        return by_tool == whole_by_tool or any(
            (self.tool, company) in each.reached for each in self.of_sentences.get(position, ())
        )


def active_corrections(history: Iterable[Correction], sentences: Sequence[str], tool: str) -> ActiveCorrections:
    """Of two corrections of one sentence, the later holds."""
    standing = [each for each in history if not each.undone]
    positions, of_sentences = defaultdict(list), defaultdict(list)
    for position, sentence in enumerate(sentences):
        positions[normalised(sentence)].append(position)
    changed = {}
    for each in standing:
        for position in () if each.sentence is None else positions[normalised(each.sentence)]:
            changed[position, each.company] = each
            if each.company is None:
                of_sentences[position].append(each)
    return ActiveCorrections(standing, changed, of_sentences, tool)


def tally(labels: Iterable[int]) -> Tally:
    found = list(labels)
    return Tally(found.count(Tone.POSITIVE), found.count(Tone.NEGATIVE), found.count(Tone.NEUTRAL))


def recount(conn: Connection, article_ids: Collection[int]) -> None:
    """Makes the articles' counts anew, for every tool version. The caller holds the write lock."""
    readings = mentions.matched_articles(conn, article_ids)
    facts = counts.facts(conn, readings)
    corrected = _corrected(conn, readings)
    rows = []
    scored_in_shown: set[tuple[str, int, int]] = set()
    for version in sorted(tones.versions(conn), key=lambda version: not version.shown):
        known = _known(conn, version, readings.values())
        attempts = tones.attempts(conn, version.id, readings)
        for article, reading in readings.items():
            amended = active_corrections(*corrected[article], version.tool) if article in corrected else NO_CORRECTIONS
            whole_is_scored = reading.revision == facts[article].revision and known.keys() >= set(reading.passages)
            given_up = article in attempts and attempts[article].tries >= tones.MAX_TRIES
            for mention in reading.mentions:
                about = toward_keys(reading, mention, version.reads_target)
                scored = whole_is_scored and known.keys() >= set(about.values())
                state = 0 if scored else Flag.SET_ASIDE if given_up else Flag.PENDING
                if scored and version.shown:
                    scored_in_shown.add((version.tool, article, mention.company))
                elif not scored and (version.tool, article, mention.company) in scored_in_shown:
                    state |= Flag.AWAITED
                rows.append(_count(reading, facts[article], mention, version, known, amended, state))
    counts.replace(conn, article_ids, rows)


def keep_correction_targets(conn: Connection, version: tones.ToolVersion) -> set[int]:
    """Records which tones toward a company the corrections of sentences reach, before the version's tones are lost.

    Returns the articles to recount.
    """
    readings = mentions.matched_articles(conn, corrections.articles_with_corrected_sentences(conn))
    known, reaches = _known(conn, version, readings.values()), set()
    for article, (history, sentences) in _corrected(conn, readings).items():
        reading, amended = readings[article], active_corrections(history, sentences, version.tool)
        for mention in reading.mentions:
            for position, key in toward_keys(reading, mention, version.reads_target).items():
                toward, whole = known.get(key), known.get(reading.passages[position])
                if toward is None or whole is None:
                    continue
                if amended.reaches(position, mention.company, toward, whole):
                    reaches |= {(each.id, mention.company) for each in amended.of_sentences.get(position, ())}
    corrections.add_reaches(conn, version.tool, reaches)
    return set(readings)


NO_CORRECTIONS = ActiveCorrections((), {}, {}, "")


def _known(conn: Connection, version: tones.ToolVersion, readings: Iterable[MatchedArticle]) -> dict[int, int]:
    return tones.known(conn, version.id, set().union(*(needed_keys(each, version.reads_target) for each in readings)))


def _corrected(
    conn: Connection, readings: Mapping[int, MatchedArticle]
) -> dict[int, tuple[list[Correction], list[str]]]:
    """The history and the sentences of those articles that have corrections."""
    histories = defaultdict(list)
    for correction in corrections.history(conn, readings):
        histories[correction.article].append(correction)
    found = {}
    for article, stored in articles.by_ids(conn, histories).items():
        text = stored.document
        found[article] = histories[article], [text[start:end] for start, end in readings[article].sentences]
    return found


def _count(
    reading: MatchedArticle,
    facts: ArticleFacts,
    mention: Mention,
    version: tones.ToolVersion,
    known: Mapping[int, int],
    amended: ActiveCorrections,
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
