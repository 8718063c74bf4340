"""What the importing commands print."""

from collections import Counter

from scoring.pipeline.ingest import SaveOutcome


def summary(what: str, outcomes: Counter[SaveOutcome]) -> str:
    return f"{what}: {', '.join(f'{outcomes[outcome]:,} {outcome}' for outcome in SaveOutcome)}."
