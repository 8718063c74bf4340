"""A validation report as text and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from scoring.validation.agreement import RELIABLE, TENTATIVE, Agreement
from scoring.validation.report import Pairs, StudyReport, ToolReport
from store.records import Tone

NOTHING = "–"
WORST_PRINTED = 3


def as_json(whole: StudyReport, units: Mapping[str, StudyReport]) -> dict[str, Any]:
    return _report(whole) | {"units": {unit: _report(part) for unit, part in units.items()}}


def _report(report: StudyReport) -> dict[str, Any]:
    return {
        "coded": report.coded,
        "tools": {name: _tool(tool) for name, tool in report.tools.items()},
        "between_tools": _pairs(report.between_tools),
        "coders": _alpha(report.among_coders) | {"names": report.coders, "pairs": _pairs(report.between_coders)},
    }


def _tool(tool: ToolReport) -> dict[str, Any]:
    return _alpha(tool.agreement) | {
        "items": tool.items,
        "accuracy": tool.share_right,
        **{f"{name}_weighted": getattr(tool.weighted, name) for name in ("precision", "recall", "f1")},
        "classes": {tone.label: asdict(accuracy) for tone, accuracy in tool.by_tone.items()},
        "confusion": tool.confusion.tolist(),
        "pearson": {period: found and asdict(found) for period, found in tool.correlations.items()},
        "worst": [
            {"id": each.case.id, "text": each.case.text, "human": each.people.label, "tool": each.tool.label}
            for each in tool.worst
        ],
    }


def _alpha(found: Agreement | None) -> dict[str, Any]:
    fields = {"alpha": "alpha", "alpha_low": "low", "alpha_high": "high", "items": "items", "verdict": "verdict"}
    return {key: found and getattr(found, name) for key, name in fields.items()}


def _pairs(pairs: Pairs) -> list[dict[str, Any]]:
    return [{"first": first, "second": second} | _alpha(found) for (first, second), found in pairs.items()]


def print_report(whole: StudyReport, units: Mapping[str, StudyReport]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 160
    for unit, report in {"All": whole, **{f"Unit {unit!r}": part for unit, part in units.items()}}.items():
        console.print(f"{unit}: {report.coded:,} coded items\n", style="bold")
        for table in _tables(report):
            if table.row_count:
                console.print(table)
    console.print(f"α is ordinal. From {TENTATIVE} a tool is fit for tentative conclusions; from {RELIABLE}, reliable.")


def _tables(report: StudyReport) -> list[Table]:
    tools, among = report.tools.items(), report.among_coders
    return [
        _table(
            "Against people",
            ["tool", "items", "α [95% interval]", "verdict", "precision", "recall", "F1", "r item", "r day", "r week"],
            (
                [
                    *(name, f"{tool.items:,}", _interval(tool.agreement), _verdict(tool.agreement)),
                    *_decimals(tool.weighted.precision, tool.weighted.recall, tool.weighted.f1),
                    *_decimals(*(found.r if found else None for found in tool.correlations.values())),
                ]
                for name, tool in tools
            ),
        ),
        _table(
            "By tone",
            ["tool", "people said", *(f"tool: {tone.label}" for tone in Tone), "precision", "recall", "F1"],
            (
                [name, tone.label, *map(str, counts), *_decimals(each.precision, each.recall, each.f1)]
                for name, tool in tools
                for (tone, each), counts in zip(tool.by_tone.items(), tool.confusion, strict=True)
            ),
        ),
        _pair_table("Tool against tool", report.between_tools),
        _pair_table("Coder against coder", {("all", "all"): among} | report.between_coders),
        _table(
            "The worst disagreements",
            ["tool", "people said", "the tool said", "item"],
            (
                [name, each.people.label, each.tool.label, each.case.text[:200] or each.case.id]
                for name, tool in tools
                for each in tool.worst[:WORST_PRINTED]
            ),
        ),
    ]


def _pair_table(title: str, pairs: Pairs) -> Table:
    rows = ([*pair, f"{found.items:,}", _interval(found)] for pair, found in pairs.items() if found)
    return _table(title, ["first", "second", "items", "α [95% interval]"], rows)


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*("".join(sign if sign.isprintable() else " " for sign in cell) for cell in row))
    return table


def _decimals(*values: float | None) -> list[str]:
    return [NOTHING if value is None else f"{value:.2f}" for value in values]


def _interval(found: Agreement | None) -> str:
    return f"{found.alpha:.3f} [{found.low:.3f}, {found.high:.3f}]" if found else NOTHING


def _verdict(found: Agreement | None) -> str:
    if not found:
        return "undefined"
    return found.verdict if found.settled else f"{found.verdict} (code more to be sure)"
