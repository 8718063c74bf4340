"""A tool's figures on the test sets, which choose nothing."""

from pathlib import Path

from scoring.tone.model.manifest import NEWS, BenchmarkResult
from scoring.tone.tool import ToneTool
from scoring.validation.agreement import agreement, confusion
from store.errors import UserError
from training import examples
from training.examples import Cases


def read_test_sets(data: Path, toward_company: Path) -> dict[str, Cases]:
    return {
        NEWS: examples.sentence_cases(examples.read_news(data, "test")),
        "dutch-headlines": examples.sentence_cases(examples.read_dutch(data, "test")),
        "toward-company": examples.company_cases(examples.read_written(toward_company)),
    }


def measure(tool: ToneTool, cases: Cases) -> BenchmarkResult:
    passages, wanted = zip(*cases, strict=True)
    given = [prediction.tone for prediction in tool.predict(passages)]
    found = agreement(wanted, given)
    if found is None:
        raise UserError("A test set needs more than one tone.")
    matrix = confusion(wanted, given)
    return BenchmarkResult(
        version=tool.version,
        alpha=round(found.alpha, 3),
        low=round(found.low, 3),
        high=round(found.high, 3),
        sentences=len(cases),
        accuracy=round(int(matrix.trace()) / len(cases), 3),
        bias=round(100 * (sum(given) - sum(wanted)) / len(cases), 1),
        confusion=tuple(map(tuple, matrix.tolist())),
    )
