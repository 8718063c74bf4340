"""Turns stored tones and analysts' corrections into the counts behind every figure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from scoring.pipeline.active_corrections import ActiveCorrections, active_corrections
from scoring.pipeline.passages import needed_keys, toward_keys
from store.news import articles
from store.postgres.connection import Connection
from store.records import Mention, Tone
from store.review import corrections
from store.review.corrections import Correction
from store.scoring import counts, mentions, tasks, tones, tool_versions
from store.scoring.counts import ArticleFacts, Count, Flag, Tally
from store.scoring.mentions import MatchedArticle
from store.scoring.tool_versions import ToolVersion

RECOUNTED_AT_ONCE = 1000
"""Articles under one hold of the counts lock."""
NO_CORRECTIONS = ActiveCorrections((), {}, {}, "")


def tally(labels: Iterable[int]) -> Tally:
    found = list(labels)
    return Tally(found.count(Tone.POSITIVE), found.count(Tone.NEGATIVE), found.count(Tone.NEUTRAL))


def recount(conn: Connection, article_ids: Collection[int]) -> None:
    """Makes the articles' counts anew for every tool version, and queues what is not scored. Under the counts lock."""
    matched = mentions.matched_articles(conn, article_ids)
    facts = counts.facts(conn, matched)
    corrected = _corrected(conn, matched)
    # An article revised since it was matched cannot be scored before it is matched again.
    outdated = {article for article, each in matched.items() if each.revision != facts[article].revision}
    unmatchable = _set_aside(conn, tasks.UNMATCHED, outdated)
    rows = []
    scored_in_shown: set[tuple[str, int, int]] = set()
    for version in sorted(tool_versions.every(conn), key=lambda version: not version.shown):
        known = _known(conn, version, matched.values())
        set_aside = unmatchable | _set_aside(conn, [version.queue], matched.keys() - outdated)
        waiting: dict[int, bool] = {}
        for article, each in matched.items():
            active = active_corrections(*corrected[article], version.tool) if article in corrected else NO_CORRECTIONS
            whole_is_scored = article not in outdated and known.keys() >= set(each.passages)
            for mention in each.mentions:
                identity = version.tool, article, mention.company
                if whole_is_scored and known.keys() >= set(toward_keys(each, mention, version.reads_target).values()):
                    state = 0
                    if version.shown:
                        scored_in_shown.add(identity)
                elif version.in_use:
                    state = Flag.SET_ASIDE if article in set_aside else Flag.PENDING
                    if article not in outdated:
                        waiting[article] = waiting.get(article) or identity in scored_in_shown
                else:
                    continue
                rows.append(_count(each, facts[article], mention, version, known, active, state))
        tasks.replace(conn, version.queue, article_ids, waiting)
    counts.replace(conn, article_ids, rows)


def _set_aside(conn: Connection, queues: Collection[tasks.Queue], article_ids: Collection[int]) -> set[int]:
    return {failure.article for failure in tasks.failures(conn, queues, article_ids)} if article_ids else set()


def keep_correction_targets(conn: Connection, version: ToolVersion) -> set[int]:
    """Records which tones toward a company the corrections of sentences reach, before the version's tones are lost.

    Returns the articles to recount.
    """
    matched = mentions.matched_articles(conn, corrections.articles_with_corrected_sentences(conn))
    known, targets = _known(conn, version, matched.values()), set()
    for article, (history, sentences) in _corrected(conn, matched).items():
        found, active = matched[article], active_corrections(history, sentences, version.tool)
        for mention in found.mentions:
            for position, key in toward_keys(found, mention, version.reads_target).items():
                toward, whole = known.get(key), known.get(found.passages[position])
                if toward is None or whole is None:
                    continue
                if active.applies_to_company(position, mention.company, toward, whole):
                    targets |= {(each.id, mention.company) for each in active.of_sentences.get(position, ())}
    corrections.add_targets(conn, version.tool, targets)
    return set(matched)


def _known(conn: Connection, version: ToolVersion, matched: Iterable[MatchedArticle]) -> dict[int, int]:
    return tones.known(conn, version.id, set().union(*(needed_keys(each, version.reads_target) for each in matched)))


def _corrected(
    conn: Connection, matched: Mapping[int, MatchedArticle]
) -> dict[int, tuple[list[Correction], list[str]]]:
    """The history and the sentences of those articles that have corrections."""
    histories = defaultdict(list)
    for correction in corrections.history(conn, matched):
        histories[correction.article].append(correction)
    found = {}
    for article, stored in articles.by_ids(conn, histories).items():
        text = stored.document
        found[article] = histories[article], [text[start:end] for start, end in matched[article].sentences]
    return found


def _count(
    found: MatchedArticle,
    facts: ArticleFacts,
    mention: Mention,
    version: ToolVersion,
    known: Mapping[int, int],
    active: ActiveCorrections,
    state: int,
) -> Count:
    flags = state | facts.flags | active.flags(mention.company) | (0 if mention.prominent else Flag.PASSING)
    if state:
        return Count(found.article, facts, mention.company, version.id, flags)
    whole = [known[key] for key in found.passages]
    about = {position: known[key] for position, key in toward_keys(found, mention, version.reads_target).items()}
    by_tool = corrected = tally(whole), tally(about.values())
    if active.tones:
        flags |= Flag.CORRECTED
        corrected = (
            tally(active.whole(position, tone) for position, tone in enumerate(whole)),
            tally(active.toward(position, mention.company, tone, whole[position]) for position, tone in about.items()),
        )
    return Count(found.article, facts, mention.company, version.id, flags, *corrected, *by_tool)
