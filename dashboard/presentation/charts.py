"""Plotly charts of figures through time. Each point carries its days and company, for a click to open."""

from collections.abc import Sequence
from datetime import date
from html import escape
from math import ceil
from typing import Any

import plotly.graph_objects as go

from dashboard.presentation import palette, wording
from dashboard.presentation.chart_geometry import extremes, segments
from dashboard.presentation.locale import Locale
from scoring.figures.estimates import Estimate
from scoring.figures.scope import DAY, Window
from scoring.figures.trend import Month, Point
from store.records import Company, Tone

CONFIG = {"displayModeBar": False, "responsive": True}
COLOURS = {Tone.NEGATIVE: palette.NEGATIVE, Tone.NEUTRAL: "#c4c8cd", Tone.POSITIVE: palette.POSITIVE}
MONTH_BAR = 0.72 * 86_400_000
"""Milliseconds of width for each of a month's days."""

Trace = dict[str, Any]


def history(rolling: list[Point], months: list[Month], picked: Window | None, locale: Locale) -> go.Figure:
    """The rolling figure with its band; under it, each month's tone and its number of articles."""
    layout = _layout(rolling, locale, height=480)
    layout["xaxis"]["anchor"] = "y3"
    swings = [abs(month.reputation.ari.mean - 50) for month in months if month.reputation.ari]
    reach = 5 * ceil(max([1, *swings]) / 5)
    monthly = [50 - reach, 50, 50 + reach]
    layout |= {
        "yaxis": _index_axis(extremes(point.ari for point in rolling)) | {"domain": [0.5, 0.96]},
        "yaxis2": _index_axis(monthly) | {"domain": [0.23, 0.4], "tickvals": monthly},
        "yaxis3": _AXIS | {"domain": [0, 0.15], "nticks": 3, "rangemode": "tozero"},
        "annotations": [
            _title(locale.say("ARI% of the period up to each day, with its margin"), 0.96),
            _title(locale.say("ARI% of each month alone"), 0.42),
            _title(locale.say("Articles each month"), 0.15),
        ],
        "barmode": "relative",
    }
    if picked and picked in [month.window for month in months]:
        across = {"x0": picked.first, "x1": picked.last + DAY, "yref": "paper", "y0": 0, "y1": 0.42}
        layout["shapes"].append(across | {"fillcolor": palette.ACCENT_TINT, "line": {"width": 0}, "layer": "below"})
    traces = [*_bands(rolling, palette.ACCENT), *_lines(rolling, palette.ACCENT, None, locale), *_bars(months, locale)]
    return go.Figure(traces, layout)


def rivals(series: Sequence[tuple[Company, str, list[Point]]], locale: Locale) -> go.Figure:
    """Each is a company, a colour and a rolling figure."""
    layout = _layout(series[0][2], locale, height=340)
    layout["yaxis"] = _index_axis(extremes(point.ari for *_, points in series for point in points))
    # Three bands or more blur into one, so then only the first company has its own.
    banded = series if len(series) < 3 else series[:1]
    bands = [band for _, colour, points in banded for band in _bands(points, colour)]
    lines = [line for company, colour, points in series for line in _lines(points, colour, company, locale)]
    return go.Figure([*bands, *lines], layout)


_AXIS = {"fixedrange": True, "gridcolor": palette.NEUTRAL_TINT, "zeroline": False, "ticklabelstandoff": 6}


def _layout(points: list[Point], locale: Locale, height: int) -> dict[str, Any]:
    first, last = points[0].window.last, points[-1].window.last
    quarters = [date(year, month, 1) for year in range(first.year, last.year + 1) for month in (1, 4, 7, 10)]
    labels = [locale.pattern(day, "LLL") + f"<br>{day.year}" * (day.month == 1) for day in quarters]
    days = {"type": "date", "range": [first - 10 * DAY, last + 10 * DAY], "tickvals": quarters, "ticktext": labels}
    fifty = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 50, "y1": 50, "layer": "below"}
    return {
        "template": "none",
        "height": height,
        "margin": {"l": 36, "r": 4, "t": 8, "b": 40},
        "font": {"family": palette.SANS, "size": 13, "color": palette.MUTED},
        "paper_bgcolor": palette.CARD,
        "plot_bgcolor": palette.CARD,
        "separators": locale.separators,
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverdistance": 40,
        "hoverlabel": {"bgcolor": palette.INK, "bordercolor": palette.INK, "font": {"color": palette.CARD}},
        "xaxis": _AXIS | days | {"showgrid": False},
        "shapes": [fifty | {"line": {"color": palette.FAINT, "width": 1, "dash": "dash"}}],
    }


def _index_axis(values: Sequence[float]) -> dict[str, Any]:
    return _AXIS | {"range": [max(0, min([*values, 47]) - 2), min(100, max([*values, 53]) + 2)]}


def _title(text: str, height: float) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": height, "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": text, "showarrow": False, "font": {"color": palette.INK}}


def _bands(points: list[Point], colour: str) -> list[Trace]:
    """One for each unbroken run of days with enough stories."""
    style = {"mode": "none", "fill": "toself", "fillcolor": colour, "opacity": 0.12, "hoverinfo": "skip"}
    bands = [segment.band for segment in segments(points) if segment.band]
    return [style | {"x": [day for day, _ in band], "y": [value for _, value in band]} for band in bands]


def _lines(points: list[Point], colour: str, company: Company | None, locale: Locale) -> list[Trace]:
    """Dotted throughout, and solid over it where there are enough stories."""
    days = [point.window.last for point in points]
    dotted = {
        "x": days,
        "y": [point.ari and point.ari.mean for point in points],
        "mode": "lines+markers",
        "line": {"color": colour, "width": 1.2, "dash": "dot"},
        "marker": {"size": 3, "color": colour, "opacity": 0},
        "selected": {"marker": {"size": 11, "opacity": 1}},
        "unselected": {"marker": {"opacity": 0}},
        **_hints([(point.window, point.ari) for point in points], company, locale),
    }
    sure = [point.ari.mean if point.ari and not point.ari.too_few else None for point in points]
    return [
        {"x": days, "y": sure, "mode": "lines", "line": {"color": colour, "width": 2.4}, "hoverinfo": "skip"},
        dotted,
    ]


def _bars(months: list[Month], locale: Locale) -> list[Trace]:
    scored = [(month.window, month.reputation.ari) for month in months if month.reputation.ari]
    bars = {
        "type": "bar",
        "x": [window.first + window.days // 2 * DAY for window, _ in scored],
        "width": [MONTH_BAR * max(window.days, 10) for window, _ in scored],
        "unselected": {"marker": {"opacity": 1}},
        **_hints(scored, None, locale),
    }
    tones = {"color": [COLOURS[wording.tone_of(ari.mean)] for _, ari in scored]}
    return [
        bars | {"yaxis": "y2", "base": 50, "y": [ari.mean - 50 or 0.3 for _, ari in scored], "marker": tones},
        bars | {"yaxis": "y3", "y": [ari.articles for _, ari in scored], "marker": {"color": "#a9b8cf"}},
    ]


def _hints(figures: Sequence[tuple[Window, Estimate | None]], company: Company | None, locale: Locale) -> Trace:
    # Plotly reads tags in its labels.
    title, line = (f"<b>{escape(company.name, quote=False)}</b><br>", str(company.id)) if company else ("", "")

    def hint(window: Window, ari: Estimate | None) -> str:
        if ari is None:
            return ""
        margin = f" ({locale.say('too few articles')})" if ari.too_few else f" ± {locale.number(ari.margin, 1)}"
        articles = locale.plural("{n} article", "{n} articles", ari.articles)
        return f"{title}{locale.days(window.first, window.last)}<br>{locale.number(ari.mean, 1)}{margin}<br>{articles}"

    return {
        "customdata": [[window.first.isoformat(), window.last.isoformat(), line] for window, _ in figures],
        "hovertext": [hint(*each) for each in figures],
        "hoverinfo": "text",
    }
