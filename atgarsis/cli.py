"""The `atgarsis` command. It imports only the subcommand that is run, so none waits for another's libraries."""

import sys
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from store.errors import UserError

# Each command's words, its function in `atgarsis.commands`, and its help. A group has no function.
COMMANDS = {
    "up": ("up:up", "Start the database, the worker and the dashboard. Ctrl-C stops all three."),
    "worker": ("worker:worker", "Crawl on schedule and score what arrives, until stopped."),
    "score": ("score:score", "Find mentions and score what is pending, then exit."),
    "dashboard": ("dashboard:dashboard", "Serve the dashboard alone."),
    "crawl": ("crawl:crawl", "Crawl the portals once, to the end of what their feeds and sitemaps list."),
    "reextract": (
        "reextract:reextract",
        "Extract the kept raw pages again, with today's rules and no request to any portal.",
    ),
    "portals": (None, "The portals' definitions."),
    "portals check": (
        "crawl:check",
        "Try each portal's feeds, sitemaps and a few articles, and say what to change. Stores nothing.",
    ),
    "portals list": ("portals:list_portals", "Show the built-in portals and your own, and which are enabled."),
    "import": (None, "Import companies or articles from a file."),
    "import companies": (
        "import_companies:companies",
        "Add companies. Known ones gain the file's aliases and groups, and lose nothing.",
    ),
    "import articles": (
        "import_articles:articles",
        "Add articles. `atgarsis score` or the worker then matches and scores them.",
    ),
    "export": ("export:export", "Write a table of figures, or of what they are made of, as CSV or XLSX."),
    "report": (
        "report:report",
        "Write a company's monthly report as one HTML file. Asked for again, it is the one that was stored.",
    ),
    "alerts": (None, "Try the alerts' e-mail and webhook, or list what was sent."),
    "alerts test": (
        "alerts_trial:send_trial",
        "Send a test alert to every recipient and the webhook, now. Exits non-zero if any fails.",
    ),
    "alerts list": (
        "alerts_list:list_deliveries",
        "List the latest deliveries: when raised, to whom, their state, the subject and the last error.",
    ),
    "extract": ("extract:extract", "Print what would be stored of each saved page, as a line of JSON."),
    "split": ("split:split", "Print a text's sentences, one per line."),
    "tone": (
        "tone:tone",
        "Print each line's tone: the label, a tab and the score.\n\n"
        "A line `company<TAB>sentence` asks for the tone toward that company.",
    ),
    "models": ("models:models", "Download the models of the tone tools in use, and check that they load."),
    "validate": ("validate:validate", "Measure how well tone tools agree with people."),
    "status": (
        "status:status",
        "Say whether all is well, and what to do if not. Exits non-zero when stale or failing.",
    ),
    "retry": ("retry:retry", "Make the articles that were set aside pending again, even those that crashed the model."),
    "backup": ("backups:backup", "Write the whole database to one file. Atgarsis can keep running."),
    "restore": ("backups:restore", "Restore a backup into a new or empty database, all or nothing."),
}


class LazyGroup(TyperGroup):
    """Its `commands` hold only names and help, which is enough for a listing and for "Did you mean"."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for words, (_, summary) in COMMANDS.items():
            group, _, name = words.rpartition(" ")
            if group == self.name:
                self.add_command(TyperCommand(name, help=summary))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        TyperGroup(commands=dict(self.commands)).format_commands(ctx, formatter)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            return None
        function, summary = COMMANDS[f"{self.name} {cmd_name}".lstrip()]
        if function is None:
            return LazyGroup(name=cmd_name, help=summary, no_args_is_help=True, rich_markup_mode=None)
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name, help=summary)(resolve_name(f"atgarsis.commands.{function}"))
        return typer.main.get_command(single)


app = typer.Typer(
    cls=LazyGroup,
    # With no callback and no commands of its own, Typer would not make a group.
    callback=lambda: None,
    help="Companies' reputation in Lithuanian online news.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app(prog_name="atgarsis")
    except UserError as error:
        sys.exit(f"atgarsis: {error}")
    except OSError as error:
        sys.exit(f"atgarsis: {error.filename}: {error.strerror}" if error.filename else f"atgarsis: {error}")
