"""The colours of pages, charts, reports and e-mail. Teal against rust can be told apart with any colour vision."""

INK = "#1c2530"
MUTED = "#5d6875"
FAINT = "#9aa3ad"
LINE = "#e3e1db"
PAPER = "#faf9f6"
CARD = "#ffffff"
ACCENT = "#24487a"
ACCENT_TINT = "#e7edf6"

POSITIVE = "#13786b"
POSITIVE_TINT = "#dff1ed"
NEGATIVE = "#b8432a"
NEGATIVE_TINT = "#fbe6df"
NEUTRAL = "#76808c"
NEUTRAL_TINT = "#eeedea"
CAUTION = "#8a6100"
CAUTION_TINT = "#fbf1d6"

SERIES = ("#24487a", "#d0861c", "#8a4f9e", "#3c9bc4", "#6f7d23", "#c2567f", "#6b4a33", "#4a545f")
"""Companies side by side. None of them reads as good or bad."""

SANS = '"Source Sans", "Source Sans 3", "Segoe UI", system-ui, sans-serif'
SERIF = '"Source Serif", "Source Serif 4", Georgia, serif'

CSS_VARIABLES = "".join(
    f"--{name.lower()}:{value};" for name, value in list(globals().items()) if name.isupper() and name != "SERIES"
)
