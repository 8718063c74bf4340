"""The tone tools on the Lithuanian and the Dutch test sets.

Usage: python -m benchmarks.tone_tools [TOOL ...]

Without names, every tool that runs offline. A dictionary is tried only on its own language. Dictionaries and the
combined tools are z-scored on train sentences, so nothing is fitted to a test set.
"""

import csv
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.tone.tool import Passage
from scoring.validation.report import report
from scoring.validation.study import Answers, Case, Study
from store.records import Tone
from tests.conftest import SHARED_DATA

SETS = {"lt": SHARED_DATA / "tone/lt-news.csv", "nl": SHARED_DATA / "tone/other-languages/nl-economic-headlines.csv"}
MODELS = ("default", "fast", "zero-shot")
REFERENCE_SENTENCES = 2000


def listed(kind, file):
    return {"kind": kind, "file": str(SHARED_DATA / "lexicons" / file)}


DEFINED = {
    "lexicon": ("lt", None),
    "polyglot": ("lt", listed("words", "lt-polyglot.csv")),
    "afinn-strongest": ("lt", listed("strongest", "lt-afinn.csv")),
    "afinn-mean": ("lt", listed("mean", "lt-afinn.csv")),
    "combined-lt": ("lt", {"kind": "combined", "tools": ["lexicon", "polyglot", "afinn-strongest"]}),
    "recession": ("nl", {"kind": "words", "negative": ["recessie*"]}),
    "damstra-boukes": ("nl", listed("words", "nl-damstra-boukes.json")),
    "danew": ("nl", listed("valence", "nl-danew.csv")),
    "combined-nl": ("nl", {"kind": "combined", "tools": ["damstra-boukes", "danew"]}),
}


def rows(language, split):
    with SETS[language].open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if row["split"] == split]


def define_tools(folder):
    folder.mkdir()
    for language in SETS:
        sentences = [row["text"] for row in rows(language, "train")[:REFERENCE_SENTENCES]]
        (folder / f"{language}.txt").write_text("\n".join(sentences), encoding="utf-8")
    for name, (language, definition) in DEFINED.items():
        if definition:
            keys = definition | {"reference": f"{language}.txt"}
            (folder / f"{name}.toml").write_text("\n".join(f"{key} = {json.dumps(keys[key])}" for key in keys))


def measure(tool, language):
    test = rows(language, "test")
    cases = [Case("", {"": Tone[row["label"].upper()]}) for row in test]
    answers = Answers.of_predictions(tool.predict([Passage(row["text"]) for row in test]))
    found = report(Study(cases, {tool.name: answers})).tools[tool.name]
    alpha = found.agreement
    return f"{alpha.alpha:.2f} [{alpha.low:.2f}, {alpha.high:.2f}] | {found.weighted.f1:.2f}"


def main(names):
    print("| tool | Lithuanian α [95%] | weighted F1 | Dutch α [95%] | weighted F1 |\n|---|---|---|---|---|")
    with TemporaryDirectory() as home:
        define_tools(Path(home, "tools"))
        settings = read_settings().model_copy(update={"home": Path(home)})
        for name in names or (*MODELS, *DEFINED):
            tool, own = open_tool(settings, name), DEFINED.get(name, SETS)
            cells = [measure(tool, language) if language in own else "– | –" for language in SETS]
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
