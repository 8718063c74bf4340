"""An article as the passages that a tone tool is asked about. Equal passages share a key, and are scored once."""

import hashlib
from collections.abc import Sequence

from scoring.tone.tool import Passage
from store.records import Mention, Span
from store.scoring.mentions import MatchedArticle


def passage_key(passage: Passage) -> int:
    marks = "".join(f"\n{start}:{end}" for start, end in passage.target)
    return int.from_bytes(hashlib.blake2b((passage.text + marks).encode(), digest_size=8).digest(), signed=True)


def sentences_about(mention: Mention) -> list[int]:
    return sorted({reference.sentence for reference in mention.references})


def whole_passages(document: str, sentences: Sequence[Span]) -> list[Passage]:
    return [Passage(document[start:end]) for start, end in sentences]


def targeted_passages(document: str, sentences: Sequence[Span], mention: Mention) -> list[Passage]:
    """Each sentence about the company, with its words marked."""
    marks: dict[int, list[Span]] = {}
    for position, start, end, _ in sorted(mention.references):
        offset = sentences[position].start
        marks.setdefault(position, []).append(Span(start - offset, end - offset))
    return [Passage(document[slice(*sentences[position])], tuple(target)) for position, target in marks.items()]


def matched_article(
    article: int, revision: int, document: str, sentences: Sequence[Span], mentions: Sequence[Mention]
) -> MatchedArticle:
    whole = tuple(map(passage_key, whole_passages(document, sentences)))
    toward = {each.company: tuple(map(passage_key, targeted_passages(document, sentences, each))) for each in mentions}
    return MatchedArticle(article, revision, tuple(sentences), whole, tuple(mentions), toward)


def toward_keys(matched: MatchedArticle, mention: Mention, reads_target: bool) -> dict[int, int]:
    """By sentence, the key of the tone toward the company. For a tool that cannot tell, that is the sentence's own."""
    positions = sentences_about(mention)
    keys = matched.toward[mention.company] if reads_target else [matched.passages[at] for at in positions]
    return dict(zip(positions, keys, strict=True))


def needed_keys(matched: MatchedArticle, reads_target: bool) -> set[int]:
    return set(matched.passages).union(*(matched.toward.values() if reads_target else ()))
