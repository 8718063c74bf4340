"""The sentences behind an article's score."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from scoring.pipeline import passages
from scoring.pipeline.count import ActiveCorrections, active_corrections
from store.news import articles
from store.news.articles import StoredArticle
from store.postgres.connection import Connection, snapshot
from store.records import Prediction, Span, Tone
from store.review import corrections
from store.review.corrections import Correction
from store.scoring import mentions, tones
from store.scoring.mentions import MatchedArticle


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
    verdict: SentenceTone | None
    """None until it is scored."""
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
    error: str | None
    """Why it was set aside."""


def explain(
    conn: Connection, article_ids: Collection[int], tool: str, corrected: bool = True, newest: bool = False
) -> dict[int, Explanation]:
    with snapshot(conn):
        version = tones.version_in_use(conn, tool, newest)
        version_id, reads_target = (version.id, version.reads_target) if version else (0, False)
        stored = articles.by_ids(conn, article_ids)
        readings = {
            article: reading
            for article, reading in mentions.matched_articles(conn, stored).items()
            if reading.revision == stored[article].revision
        }
        keys = set().union(*(passages.needed_keys(reading, reads_target) for reading in readings.values()))
        predictions = tones.predictions(conn, version_id, keys)
        attempts = tones.attempts(conn, version_id, stored)
        histories = defaultdict(list)
        for correction in corrections.history(conn, stored):
            histories[correction.article].append(correction)
    explanations = {}
    for article, each in stored.items():
        reading, attempt = readings.get(article), attempts.get(article)
        applied = histories[article] if corrected else []
        explanations[article] = Explanation(
            each,
            _sentences(each.document, reading, predictions, applied, tool, reads_target) if reading else [],
            {mention.company: mention.prominent for mention in reading.mentions} if reading else {},
            histories[article],
            attempt.error or "The process died while scoring it."
            if attempt and attempt.tries >= tones.MAX_TRIES
            else None,
        )
    return explanations


def _sentences(
    document: str,
    reading: MatchedArticle,
    predictions: dict[int, Prediction],
    history: list[Correction],
    tool: str,
    reads_target: bool,
) -> list[Sentence]:
    texts = [document[start:end] for start, end in reading.sentences]
    amended = active_corrections(history, texts, tool)
    found = []
    paragraph = read_to = 0
    for position, (span, key) in enumerate(zip(reading.sentences, reading.passages, strict=True)):
        paragraph, read_to = paragraph + document.count("\n", read_to, span.start), span.start
        found.append(
            Sentence(position, paragraph, texts[position], _verdict(position, predictions.get(key), amended), {}, {})
        )
    for mention in reading.mentions:
        keys = passages.toward_keys(reading, mention, reads_target)
        for position, passage in zip(
            keys, passages.targeted_passages(document, reading.sentences, mention), strict=True
        ):
            sentence, by_tool = found[position], predictions.get(keys[position])
            sentence.targets[mention.company] = passage.target
            if by_tool and sentence.verdict:
                tone = amended.toward(position, mention.company, by_tool.tone, sentence.verdict.by_tool.tone)
                sentence.toward[mention.company] = SentenceTone(
                    Tone(tone), by_tool, amended.tones.get((position, mention.company))
                )
    return found


def _verdict(position: int, by_tool: Prediction | None, amended: ActiveCorrections) -> SentenceTone | None:
    if by_tool is None:
        return None
    return SentenceTone(Tone(amended.whole(position, by_tool.tone)), by_tool, amended.tones.get((position, None)))
