"""HTML that leaves the dashboard: reports and e-mail. Everything put into a template is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from dashboard.presentation import accuracy_wording, palette, wording
from dashboard.presentation.locale import Locale

_templates = Environment(
    loader=PackageLoader("dashboard", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def web_link(url: str) -> str | None:
    """An address of any other kind could run something when clicked."""
    return url if url.lower().startswith(("http://", "https://")) else None


def render(template: str, locale: Locale, /, **values: object) -> str:
    reader = {"locale": locale, "say": locale.say, "plural": locale.plural}
    shared = {"palette": palette, "words": wording, "standings": accuracy_wording, "web_link": web_link}
    return _templates.get_template(template).render(reader | shared | values)
