"""Which companies an article is about, and in which words."""

from scoring.language.declension import word_forms
from scoring.language.words import index_words
from scoring.mentions.matcher import Matcher, target_spans
from scoring.mentions.names import lookup_words, name_key, spellings

VERSION = "1"

__all__ = ["VERSION", "Matcher", "index_words", "lookup_words", "name_key", "spellings", "target_spans", "word_forms"]
