"""From what was typed after a command to the tool and portals that it means."""

from collections.abc import Collection, Iterable
from datetime import date

from atgarsis.settings import Settings
from scoring.figures.scope import Scope
from store.crawling import gaps
from store.errors import UserError
from store.postgres.connection import Connection
from store.scoring import backlog, counts, tasks, tool_versions


def one_of(known: Collection[str], typed: str, what: str) -> str:
    """Capitals do not matter."""
    if typed in known:
        return typed
    if found := next((name for name in known if name.casefold() == typed.strip().casefold()), None):
        return found
    raise UserError(
        "There is no {what} {typed!r}. Known: {known}.", what=what, typed=typed, known=", ".join(known) or "none yet"
    )


def chosen_tool(conn: Connection, settings: Settings, typed: str | None) -> str:
    known = dict.fromkeys((*settings.tone_tool_names, *(version.tool for version in tool_versions.every(conn))))
    return settings.tone_tool_names[0] if typed is None else one_of(known, typed, "tone tool")


def chosen_portals(conn: Connection, typed: Iterable[str], today: date) -> tuple[str, ...]:
    names = [name for each in typed for name in each.split(",")]
    known = sorted({*counts.portals(conn), *gaps.gaps(conn, today, today)}) if names else []
    return tuple(one_of(known, name, "portal") for name in names)


def unfinished_work(conn: Connection, scope: Scope) -> str | None:
    """Why the figures may still change."""
    waiting = backlog.backlog(conn, scope.tool)
    amounts = {
        "articles not yet matched to companies": waiting.unmatched,
        f"articles not yet scored by {scope.tool}": waiting.unscored,
        "companies whose history is not yet looked up": waiting.unsearched,
    }
    parts = [
        f"{what}: {amount:,}{' or more' if amount == backlog.MOST_COUNTED else ''}"
        for what, amount in amounts.items()
        if amount
    ]
    version = tool_versions.shown(conn, scope.tool)
    if not version and tool_versions.every(conn):
        parts.append(f"{scope.tool} has scored nothing yet")
    advice = ["Run `atgarsis score`."] if parts else []
    if version and not version.in_use and (missed := counts.progress(conn, version.id).pending):
        parts.append(f"articles not scored by {scope.tool}: {missed:,}")
        advice = [f"Put {scope.tool} back in ATGARSIS_TONE_TOOLS, and run `atgarsis score`."]
    if failed := tasks.count(conn, tasks.UNMATCHED, set_aside=True, days=(scope.window.first, scope.window.last)):
        parts.append(f"articles that could not be read: {failed:,}")
        advice.append("`atgarsis status` names those that could not be read.")
    return f"The figures are incomplete ({'; '.join(parts)}). {' '.join(advice)}" if parts else None
