"""The built-in business lexicon. It knows that a fall is good news when what falls is a loss."""

from functools import partial

from scoring.language.data import language_data
from scoring.tone.lexicons.dictionaries import DictionaryTool, Modifiers, clauses, with_negation
from scoring.tone.lexicons.word_list import WordList

GOOD, BAD, WANTED, UNWANTED, UP, DOWN = range(1, 7)
KINDS = {"exceptions": 0, "good": GOOD, "bad": BAD, "wanted": WANTED, "unwanted": UNWANTED, "up": UP, "down": DOWN}
REACH = 6
"""How many words may lie between a change and what changes."""


def language_modifiers(language: str) -> Modifiers:
    return Modifiers(**language_data(language, "lexicon")["modifiers"])


def business_lexicon(language: str) -> DictionaryTool:
    data = language_data(language, "lexicon")
    listed = WordList((entry, kind) for name, kind in KINDS.items() for entry in data["words"][name].split())
    return DictionaryTool("lexicon", partial(_score, listed, language_modifiers(language)), data)


def _score(listed: WordList, modifiers: Modifiers, text: str) -> float:
    return sum(_clause(listed, modifiers, words) for words in clauses(text))


def _clause(listed: WordList, modifiers: Modifiers, words: list[str]) -> float:
    hits = list(with_negation(listed, modifiers, words))
    things = {hit.start: hit.value for hit, _ in hits if hit.value not in (UP, DOWN)}
    changed, score = set(), 0.0
    for hit, negated in hits:
        if hit.value in (UP, DOWN):
            near = (hit.start + side * step for step in range(1, REACH + 1) for side in (-1, 1))
            if (thing := next((at for at in near if at in things), None)) is not None:
                changed.add(thing)
                score += 0 if negated else 1 if (hit.value == UP) == (things[thing] in (GOOD, WANTED)) else -1
    for hit, negated in hits:
        if hit.start not in changed and hit.value in (GOOD, BAD):
            score += (-1 if negated else 1) if hit.value == GOOD else 0 if negated else -1
    return score
