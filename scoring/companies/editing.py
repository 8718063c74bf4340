"""Adding, editing and finding companies, and a preview of what a name would match."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from scoring.companies.groups import members
from scoring.language.text import one_line
from scoring.mentions import name_key, spellings
from scoring.pipeline import match
from scoring.pipeline.passages import targeted_passages
from scoring.tone.tool import Passage
from store.errors import UserError
from store.news import articles, companies
from store.news.articles import StoredArticle
from store.postgres.connection import Connection
from store.postgres.locks import SAVE_WAIT, WriteLock, write_lock
from store.records import Company
from store.scoring import mentions

LONGEST_NAME = 200
LONGEST_LIST = 100
PREVIEWED = 200
"""The newest articles with the name's words that a preview reads."""


def tidy(company: Company) -> Company:
    """The company as it would be saved, or an error that says why it cannot be."""
    name = _name(company.name)
    lists = [_names(each) for each in (company.aliases, company.required_words, company.excluded_words, company.groups)]
    for each in (name, *lists[0]):
        if not any(letter.isalnum() for letter in name_key(each)):
            raise UserError("{name!r} cannot be a company's name: it has no letters or digits.", name=each)
        if not spellings(each):
            raise UserError(
                "{name!r}… cannot be a company's name: it has a word too long ever to be found.", name=each[:40]
            )
    return replace(
        company, name=name, aliases=lists[0], required_words=lists[1], excluded_words=lists[2], groups=lists[3]
    )


def _name(typed: str) -> str:
    if len(typed) > LONGEST_NAME:
        raise UserError("{typed!r}… is longer than {limit} characters.", typed=typed[:40], limit=LONGEST_NAME)
    return one_line(typed)


def _names(typed: Iterable[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(filter(None, map(_name, typed))))
    if len(names) > LONGEST_LIST:
        raise UserError(
            "A company has at most {limit} aliases, groups, required words or excluded words.", limit=LONGEST_LIST
        )
    return names


def save_company(conn: Connection, company: Company) -> Company:
    """Adds it, or with an id edits or archives it. Its history is matched again in the background."""
    company = tidy(company)
    with write_lock(conn, WriteLock.COMPANIES, SAVE_WAIT):
        namesake = companies.by_key(conn, name_key(company.name))
        if namesake and namesake.id != company.id:
            if namesake.archived:
                raise UserError("{name} is archived; restore it instead.", name=namesake.name)
            raise UserError("{name} is already tracked.", name=namesake.name)
        return replace(company, id=companies.write(conn, company, name_key(company.name)))


def choose_companies(conn: Connection, names: Iterable[str] = (), group: str | None = None) -> list[Company]:
    """The tracked companies with those names, and in that group; with neither, all."""
    chosen = companies.tracked(conn)
    if group is not None:
        chosen = members(chosen, group)
        if not chosen:
            raise UserError("No tracked company is in the group {group!r}.", group=group)
    by_key = {name_key(company.name): company for company in chosen}
    wanted = {name_key(name): name for name in names}
    if unknown := [name for key, name in wanted.items() if key not in by_key]:
        raise UserError("Not among the tracked companies: {unknown}.", unknown=unknown)
    return [by_key[key] for key in wanted] or chosen


@dataclass(frozen=True, slots=True)
class Match:
    stored: StoredArticle
    passage: Passage
    """The first sentence that names the company."""
    prominent: bool


@dataclass(frozen=True, slots=True)
class Preview:
    candidates: int
    """Stored articles with the words of one of its names."""
    read: int
    """How many of the newest of those were read."""
    matches: list[Match]


def preview(conn: Connection, company: Company, language: str) -> Preview:
    """What the company would match beside the others, newest first. Nothing is saved."""
    company = replace(tidy(company), archived=False)
    others = [other for other in companies.tracked(conn) if other.id != company.id]
    matcher = match.matcher_for((company, *others), language)
    candidates, newest = mentions.newest_with_words(conn, match.word_query(company, language), PREVIEWED)
    stored = articles.by_ids(conn, newest)
    matches = [
        Match(each, targeted_passages(each.document, matched.sentences, mention)[0], mention.prominent)
        for each in map(stored.__getitem__, newest)
        if (matched := match.match_article(each, matcher, language))
        for mention in matched.mentions
        if mention.company == company.id
    ]
    return Preview(candidates, len(newest), matches)
