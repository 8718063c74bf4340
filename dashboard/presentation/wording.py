"""The analyst's words for what the store knows by codes."""

from dashboard.presentation.locale import phrase
from scoring.figures.estimates import Estimate
from scoring.figures.scope import SWITCHES
from store.crawling.crawls import CrawlKind
from store.crawling.health import HealthState
from store.records import Tone
from store.scoring.counts import Flag

WINDOWS = {
    "7d": phrase("7 days"),
    "30d": phrase("30 days"),
    "90d": phrase("90 days"),
    "1y": phrase("One year"),
    "2y": phrase("Two years"),
}
TONES = {Tone.NEGATIVE: phrase("negative"), Tone.NEUTRAL: phrase("neutral"), Tone.POSITIVE: phrase("positive")}
SIGNS = {Tone.NEGATIVE: "▼", Tone.NEUTRAL: "●", Tone.POSITIVE: "▲"}
"""So that tone never rests on colour alone."""
ARTICLES_OF_TONE = {
    Tone.NEGATIVE: phrase("Negative articles"),
    Tone.NEUTRAL: phrase("Neutral articles"),
    Tone.POSITIVE: phrase("Positive articles"),
}
LEANINGS = {
    Tone.NEGATIVE: phrase("Coverage is unfavourable"),
    Tone.NEUTRAL: phrase("Coverage leans neither way"),
    Tone.POSITIVE: phrase("Coverage is favourable"),
}
REASONS = {
    Flag.PASSING: phrase("Mentioned in passing"),
    Flag.SPONSORED: phrase("Paid content"),
    Flag.PAYWALLED: phrase("Behind a paywall"),
    Flag.PRESS_RELEASE: phrase("Press release"),
    Flag.EXCLUDED: phrase("Left out by an analyst"),
    Flag.NOT_THIS_COMPANY: phrase("Not this company"),
    Flag.PENDING: phrase("Waiting to be scored"),
    Flag.SET_ASIDE: phrase("Could not be scored"),
}
BROUGHT_IN_BY = {
    switch.flag: {name: None if switch.counted_when == switch.default else switch.counted_when}
    for name, switch in SWITCHES.items()
    if switch.flag
}
"""The change of address that brings such articles into a figure."""
STATES = {
    HealthState.NEW: phrase("not crawled yet"),
    HealthState.OK: phrase("working"),
    HealthState.DEGRADED: phrase("needs a look"),
    HealthState.FAILING: phrase("failing"),
}
CRAWLS = {
    CrawlKind.POLL: phrase("Fresh news"),
    CrawlKind.NIGHTLY: phrase("Nightly"),
    CrawlKind.BACKFILL: phrase("Past articles"),
    CrawlKind.FULL: phrase("Everything"),
    CrawlKind.ARTICLE: phrase("One article"),
}


def leaning(figure: Estimate) -> Tone:
    """A side is taken only when the whole interval lies on it."""
    return Tone.NEUTRAL if figure.too_few else Tone((figure.low > 50) - (figure.high < 50))


def tone_of(ari: float) -> Tone:
    """Of one article."""
    return Tone((ari > 50) - (ari < 50))
