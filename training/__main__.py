"""Retrains the built-in tone tools: `python -m training DATA_FOLDER`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from scoring.tone.model import manifest
from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.trained import TrainedTool
from scoring.tone.model.zero_shot import ZeroShotTool
from scoring.tone.tool import ToneTool
from training.evaluation import measure, read_test_sets
from training.recipe import Recipe


def retrain(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder with lt-news.csv.")],
    articles: Annotated[Path, typer.Option(help="The folder of articles, from the data folder.")] = Path("../text"),
    work: Annotated[Path, typer.Option(help="Checkpoints. Empty it to start afresh.")] = Path("build/training"),
    toward_company: Annotated[Path, typer.Option(exists=True, help="Test cases of tone toward a company.")] = Path(
        "tests/scoring/tone/model/toward-company.txt"
    ),
    train: Annotated[bool, typer.Option(help="With --no-train, only measure the present weights.")] = True,
) -> None:
    """Replace the package's weights, rules and test figures."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    options = ModelOptions()
    test_sets = read_test_sets(data, toward_company)
    if train:
        work.mkdir(parents=True, exist_ok=True)
        recipe = Recipe(data, data / articles, work, manifest.FOLDER, options)
        recipe.train()
        recipe.calibrate()
    figures = {}
    print("| tool | test set | α | 95% interval | right | bias |\n|---|---|---|---|---|---|")
    # Made one at a time, so that only one tool's models are in memory.
    for name in (*manifest.TRAINED_TOOLS, ZeroShotTool.name):
        tool: ToneTool = TrainedTool(name, options) if name in manifest.TRAINED_TOOLS else ZeroShotTool(options)
        figures[name] = {title: measure(tool, cases) for title, cases in test_sets.items()}
        for title, got in figures[name].items():
            print(f"| {name} | {title} | {got.alpha} | {got.low}–{got.high} | {got.accuracy:.1%} | {got.bias:+} |")
    (manifest.FOLDER / manifest.FIGURES_FILE).write_bytes(manifest.FIGURES.dump_json(figures, indent=2) + b"\n")


if __name__ == "__main__":
    typer.run(retrain)
