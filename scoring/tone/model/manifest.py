"""The trained tools' base models and weights, the cuts chosen for them, and their figures on the test sets."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from scoring.tone.model.hub import HubModel
from store.records import Tone

FOLDER = Path(__file__).parent / "weights"
RULES_FILE = "rules.json"
STEMS_FILE = "stems.safetensors"
FIGURES_FILE = "figures.json"
NEWS = "lithuanian-news"
INFERENCE_VERSION = 2
"""Raise it when a change to masking, windows, conversion or the cascade can change a label."""


@dataclass(frozen=True, slots=True)
class Base:
    """A public model, of which the first `depth` layers are used."""

    model: HubModel
    depth: int
    weights_file: str


SMALL = Base(
    HubModel("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
    depth=12,
    weights_file="small.safetensors",
)
LARGE = Base(
    HubModel("FacebookAI/xlm-roberta-large", "c23d21b0620b635a76227c604d44e43a9f0ee389"),
    depth=20,
    weights_file="large.safetensors",
)
BASES = (SMALL, LARGE)
TRAINED_TOOLS = ("default", "fast")
"""They have the same models, and differ in how often they ask the large one."""


@dataclass(frozen=True, slots=True)
class Rule:
    """From probabilities to a label, by cuts on the score P(positive) - P(negative)."""

    negative_below: float
    positive_above: float
    doubt_above: float
    """When the large model is asked."""
    stem_share: float = 0
    """How much the word stems count beside the small model."""

    def tone(self, score: float) -> Tone:
        return Tone((score > self.positive_above) - (score < self.negative_below))


@dataclass(frozen=True, slots=True)
class Rules:
    sentence: Rule
    company: Rule


@dataclass(frozen=True, slots=True)
class BenchmarkResult:
    """Ordinal Krippendorff's α against a test set's labels, with its 95% interval."""

    version: str
    """Of the tool that was measured."""
    alpha: float
    low: float
    high: float
    sentences: int
    accuracy: float
    bias: float
    """The mean of the tool's labels minus the test set's, in ARI points."""
    confusion: tuple[tuple[int, ...], ...]
    """A row for each of the test set's labels and a column for each of the tool's, from negative to positive."""


RULES = TypeAdapter(dict[str, Rules])
FIGURES = TypeAdapter(dict[str, dict[str, BenchmarkResult]])


def read_rules(tool_name: str, folder: Path = FOLDER) -> Rules:
    return RULES.validate_json((folder / RULES_FILE).read_bytes())[tool_name]


def benchmark_result(tool_name: str) -> BenchmarkResult | None:
    """On the Lithuanian news, which is model-labelled. None for a tool that is not built in."""
    return FIGURES.validate_json((FOLDER / FIGURES_FILE).read_bytes()).get(tool_name, {}).get(NEWS)


@cache
def weights_fingerprint(tool_name: str, folder: Path = FOLDER) -> str:
    # The names of these classes and of their fields are hashed too, so renaming one changes the tool's version.
    digest = hashlib.sha256(repr((BASES, read_rules(tool_name, folder))).encode())
    for file in (*(base.weights_file for base in BASES), STEMS_FILE):
        digest.update((folder / file).read_bytes())
    return digest.hexdigest()[:10]
