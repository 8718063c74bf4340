"""The sentences behind an article's score."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from scoring.pipeline import passages
from scoring.pipeline.active_corrections import ActiveCorrections, active_corrections
from store.errors import Message, Text
from store.news import articles
from store.news.articles import StoredArticle
from store.postgres.connection import Connection, snapshot
from store.records import Prediction, Span, Tone
from store.review import corrections
from store.review.corrections import Correction
from store.scoring import mentions, tasks, tones, tool_versions
from store.scoring.mentions import MatchedArticle

CRASHED = Message("The process died while working on it.")


@dataclass(frozen=True, slots=True)
class SentenceTone:
    tone: Tone
    """As it counts: after any correction."""
    by_tool: Prediction
    correction: Correction | None


@dataclass(frozen=True, slots=True)
class Sentence:
    position: int
    paragraph: int
    """Zero for the title."""
    text: str
    overall: SentenceTone | None
    """Its tone toward no company in particular. None until it is scored."""
    targets: dict[int, tuple[Span, ...]]
    """For each company that it is about, the words of `text` that refer to it."""
    toward: dict[int, SentenceTone]


@dataclass(frozen=True, slots=True)
class Explanation:
    stored: StoredArticle
    sentences: list[Sentence]
    """Empty if it mentions no tracked company, or is waiting to be matched."""
    prominent: dict[int, bool]
    """For each company that it mentions."""
    corrections: list[Correction]
    """Oldest first, the undone ones included."""
    error: Text | None
    """Why it was set aside."""


def explain(
    conn: Connection, article_ids: Collection[int], tool: str, corrected: bool = True, newest: bool = False
) -> dict[int, Explanation]:
    with snapshot(conn):
        version = tool_versions.chosen(conn, tool, newest)
        version_id, reads_target = (version.id, version.reads_target) if version else (0, False)
        stored = articles.by_ids(conn, article_ids)
        matches = {
            article: matched
            for article, matched in mentions.matched_articles(conn, stored).items()
            if matched.revision == stored[article].revision
        }
        keys = set().union(*(passages.needed_keys(matched, reads_target) for matched in matches.values()))
        predictions = tones.predictions(conn, version_id, keys)
        queues = [*tasks.UNMATCHED, version.queue] if version else tasks.UNMATCHED
        errors = {each.article: each.error or CRASHED for each in tasks.failures(conn, queues, stored)}
        histories = defaultdict(list)
        for correction in corrections.history(conn, stored):
            histories[correction.article].append(correction)
    explanations = {}
    for article, each in stored.items():
        matched = matches.get(article)
        applied = histories[article] if corrected else []
        explanations[article] = Explanation(
            each,
            _sentences(each.document, matched, predictions, applied, tool, reads_target) if matched else [],
            {mention.company: mention.prominent for mention in matched.mentions} if matched else {},
            histories[article],
            errors.get(article),
        )
    return explanations


def _sentences(
    document: str,
    matched: MatchedArticle,
    predictions: dict[int, Prediction],
    history: list[Correction],
    tool: str,
    reads_target: bool,
) -> list[Sentence]:
    texts = [document[start:end] for start, end in matched.sentences]
    active = active_corrections(history, texts, tool)
    found = []
    paragraph = read_to = 0
    for position, (span, key) in enumerate(zip(matched.sentences, matched.passages, strict=True)):
        paragraph, read_to = paragraph + document.count("\n", read_to, span.start), span.start
        overall = _sentence_tone(position, predictions.get(key), active)
        found.append(Sentence(position, paragraph, texts[position], overall, {}, {}))
    for mention in matched.mentions:
        keys = passages.toward_keys(matched, mention, reads_target)
        for position, passage in zip(
            keys, passages.targeted_passages(document, matched.sentences, mention), strict=True
        ):
            sentence, by_tool = found[position], predictions.get(keys[position])
            sentence.targets[mention.company] = passage.target
            if by_tool and sentence.overall:
                tone = active.toward(position, mention.company, by_tool.tone, sentence.overall.by_tool.tone)
                sentence.toward[mention.company] = SentenceTone(
                    Tone(tone), by_tool, active.tones.get((position, mention.company))
                )
    return found


def _sentence_tone(position: int, by_tool: Prediction | None, active: ActiveCorrections) -> SentenceTone | None:
    if by_tool is None:
        return None
    return SentenceTone(Tone(active.whole(position, by_tool.tone)), by_tool, active.tones.get((position, None)))
