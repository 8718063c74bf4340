"""Groups of companies. Names that differ only in letter case are one group."""

from collections.abc import Iterable

from more_itertools import unique_everseen

from store.records import Company


def members(companies: Iterable[Company], *groups: str) -> list[Company]:
    """Those in any of the groups."""
    wanted = {group.casefold() for group in groups}
    return [company for company in companies if not wanted.isdisjoint(map(str.casefold, company.groups))]


def rivals_of(company: Company, candidates: Iterable[Company]) -> list[Company]:
    """The others that share a group with it."""
    return [each for each in members(candidates, *company.groups) if each.id != company.id]


def distinct_groups(names: Iterable[str]) -> list[str]:
    """Each group once, as it is first spelled."""
    return list(unique_everseen(names, str.casefold))
