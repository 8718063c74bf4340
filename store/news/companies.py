"""The tracked companies."""

from collections.abc import Collection

from store.postgres.connection import Connection, scalar
from store.records import Company

COLUMNS = "name, aliases, required_words, excluded_words, groups, archived, id"


def tracked(conn: Connection) -> list[Company]:
    """Those not archived, in order of name."""
    return _select(conn, "NOT archived")


def every(conn: Connection) -> list[Company]:
    return _select(conn, "true")


def by_key(conn: Connection, key: str) -> Company | None:
    return next(iter(_select(conn, "key = %s", key)), None)


def by_id(conn: Connection, company: int) -> Company | None:
    return next(iter(_select(conn, "id = %s", company)), None)


def unsearched(conn: Connection, matcher: str | None = None) -> list[Company]:
    """Those whose history has yet to be looked up: after an edit, or with this version of the matcher."""
    return _select(conn, "searched_with IS NULL OR searched_with <> %s", matcher)


def _select(conn: Connection, condition: str, *params: object) -> list[Company]:
    # With its accent apart, Š comes after S in any collation, and not after Z.
    query = f"SELECT {COLUMNS} FROM companies WHERE {condition} ORDER BY normalize(key, NFD)"
    rows = conn.execute(query, params or None).fetchall()
    return [
        Company(name, tuple(aliases), tuple(required), tuple(excluded), tuple(groups), archived, id_)
        for name, aliases, required, excluded, groups, archived, id_ in rows
    ]


def write(conn: Connection, company: Company, key: str) -> int:
    """Adds it, or changes the one with its id. A change to more than its groups asks for a new search."""
    lists = (company.aliases, company.required_words, company.excluded_words, company.groups)
    values = dict(zip(("aliases", "required", "excluded", "groups"), map(list, lists), strict=True))
    return int(
        scalar(
            conn,
            """UPDATE companies
               SET key = %(key)s, name = %(name)s, aliases = %(aliases)s, required_words = %(required)s,
                   excluded_words = %(excluded)s, groups = %(groups)s, archived = %(archived)s,
                   searched_with = CASE WHEN (name, aliases, required_words, excluded_words, archived) =
                       (%(name)s, %(aliases)s, %(required)s, %(excluded)s, %(archived)s) THEN searched_with END
               WHERE id = %(id)s RETURNING id"""
            if company.id
            else """INSERT INTO companies (key, name, aliases, required_words, excluded_words, groups, archived)
                    VALUES (%(key)s, %(name)s, %(aliases)s, %(required)s, %(excluded)s, %(groups)s, %(archived)s)
                    RETURNING id""",
            {"id": company.id, "key": key, "name": company.name, "archived": company.archived, **values},
        )
    )


def mark_searched(conn: Connection, companies: Collection[int], matcher: str) -> None:
    conn.execute("UPDATE companies SET searched_with = %s WHERE id = ANY(%s::int[])", [matcher, list(companies)])
