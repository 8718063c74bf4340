"""The style sheet and the script that reach into Streamlit's own page."""

from pathlib import Path

STYLE = Path(__file__).with_name("internals.css").read_text("utf-8")
SCRIPT = Path(__file__).with_name("internals.js").read_text("utf-8")
