"""A tool's accuracy in plain words, for pages, reports and e-mail."""

from dashboard.presentation.locale import NOTHING, Locale, phrase
from scoring.validation.agreement import Agreement, Reliability
from scoring.validation.tool_accuracy import AccuracySource, ToolAccuracy
from store.review.coding import Unit

RELIABILITY = {
    Reliability.RELIABLE: phrase("reliable"),
    Reliability.TENTATIVE: phrase("fit for tentative conclusions"),
    Reliability.UNRELIABLE: phrase("not reliable"),
}
SOURCES = {
    AccuracySource.TEAM: phrase("Validated on your coding"),
    AccuracySource.SHIPPED: phrase("Shipped test only"),
    AccuracySource.NONE: phrase("Not validated"),
}


def accuracy_label(accuracy: ToolAccuracy, locale: Locale) -> str:
    """A few words, for a badge or a cell."""
    label, found = locale.say(SOURCES[accuracy.basis]), accuracy.agreement
    return f"{label}: α {locale.number(found.alpha, 2)}, {locale.say(RELIABILITY[found.verdict])}" if found else label


def accuracy_sentence(accuracy: ToolAccuracy, locale: Locale) -> str:
    if not (found := accuracy.agreement):
        return locale.say("The tone tool “{tool}” has not been validated: its accuracy is unknown.", tool=accuracy.tool)
    values = {
        "tool": accuracy.tool,
        "alpha": alpha_with_interval(found, locale),
        "verdict": locale.say(RELIABILITY[found.verdict]),
        "sample": counted(found.items, accuracy.unit, locale),
    }
    if accuracy.basis is AccuracySource.TEAM:
        return locale.say(
            "The tone tool “{tool}” is validated on your team's coding ({sample}): α = {alpha}, {verdict}.", **values
        )
    return locale.say(
        "The tone tool “{tool}” is checked only on the shipped, model-labelled test ({sample}), "
        "not on your team's coding: α = {alpha}, {verdict}.",
        **values,
    )


def new_version_note(tool: str, locale: Locale) -> str:
    """Stands beside the tones of a version that has not taken over yet."""
    return locale.say(
        "These tones come from a new version of the tone tool “{tool}”. Until it has scored the archive again, "
        "other figures and any validation on your team's coding are those of the old version.",
        tool=tool,
    )


def alpha_with_interval(found: Agreement | None, locale: Locale, decimals: int = 2) -> str:
    if not found:
        return NOTHING
    alpha, low, high = (locale.number(value, decimals) for value in (found.alpha, found.low, found.high))
    return f"{alpha} [{low}; {high}]"


def counted(items: int, unit: Unit, locale: Locale) -> str:
    if unit is Unit.SENTENCE:
        return locale.plural("{n} sentence", "{n} sentences", items)
    if unit is Unit.HEADLINE:
        return locale.plural("{n} headline", "{n} headlines", items)
    return locale.plural("{n} article", "{n} articles", items)


def correction_note(locale: Locale) -> str:
    """Stands beside every error-corrected figure."""
    return locale.say(
        "Corrected for the tool's errors, as measured on your randomly coded sentences. "
        "It assumes that the tool errs at the same rates for every company."
    )
