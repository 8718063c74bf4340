"""Downloads. An address says all that goes into its file, and the guard has already checked who is asking."""

from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryFile
from threading import BoundedSemaphore
from typing import IO

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from dashboard.pages.company.data import chosen_company
from dashboard.pages.downloads import TABLES
from dashboard.report.editions import ReportRequest, report_for
from dashboard.request import RequestContext, Site
from dashboard.url_state import BadUrl, UrlState
from scoring.search import BadQuery
from store.errors import UserError
from store.files.export_table import Format
from store.files.table_writer import CHUNK, stream
from store.postgres.connection import Database, DatabaseDown, snapshot
from store.records import Clock
from store.review import reports

AT_ONCE = 2
"""Files being made. The rest of the pool stays free for pages."""


def file_routes(database: Database, site: Site, clock: Clock) -> list[Route]:
    slots = BoundedSemaphore(AT_ONCE)

    def answer(make: Callable[[RequestContext], Response], request: Request) -> Response:
        url = UrlState.of(f"{request.url.path}?{request.url.query}")
        ctx = RequestContext(database, site, url, clock(), request.scope.get("user"))
        try:
            with slots:
                return make(ctx)
        except DatabaseDown:
            return PlainTextResponse(ctx.locale.say("The database is not answering"), 503)
        except BadUrl as error:
            return PlainTextResponse(
                ctx.locale.say("Its part “{part}” names nothing that is known here.", part=error), 404
            )
        except BadQuery:
            return PlainTextResponse(ctx.locale.say("That cannot be searched for."), 400)
        except UserError as error:
            return PlainTextResponse(ctx.locale.message(error.message), 400)

    return [Route("/download", partial(answer, _table)), Route("/report", partial(answer, _report))]


def _table(ctx: RequestContext) -> Response:
    build, form = TABLES[ctx.url.choice("table", TABLES)], Format(ctx.url.choice("format", list(Format)))
    # Through a file, so that a slow reader holds no connection, and a failure is not sent as half a table.
    spool = TemporaryFile()  # noqa: SIM115
    try:
        with ctx.database.connection() as conn, snapshot(conn):
            table = build(conn, ctx)
            spool.writelines(stream(table, form))
    except BaseException:
        spool.close()
        raise
    name = f"atgarsis-{'demo-' * ctx.site.demo}{table.name}-{ctx.scope.as_of}{form.suffix}"
    return StreamingResponse(
        _read(spool), 200, _attachment(name) | {"Content-Length": str(spool.tell())}, form.media_type
    )


def _read(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        while chunk := spool.read(CHUNK):
            yield chunk


def _report(ctx: RequestContext) -> Response:
    """A stored edition or, for an editor, the month's: made now if it has not been."""
    url = ctx.url
    with ctx.database.connection() as conn:
        if month := url.day("month"):
            if not ctx.can_edit:
                return PlainTextResponse(ctx.locale.say("Only editors can make a report."), 403)
            asked = ReportRequest(chosen_company(conn, ctx), month, ctx.scope, ctx.locale.language, ctx.site.demo)
            edition = report_for(conn, asked, ctx.who, ctx.now, url.switch("anew"))
        elif stored := reports.by_id(conn, url.number("edition") or 0):
            edition = stored
        else:
            raise BadUrl("edition")
        return Response(reports.html_of(conn, edition.id), 200, _attachment(edition.file_name), "text/html")


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
