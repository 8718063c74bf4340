"""`atgarsis up --demo`: the whole product on invented portals, in a data folder that is thrown away afterwards."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from atgarsis.demo import demo_companies, serve_demo
from atgarsis.settings import PREFIX, Settings, read_settings
from atgarsis.wiring.database import now, open_database
from atgarsis.wiring.tone_tools import BUILTIN_MODELS
from scoring.companies.editing import save_company


@contextmanager
def demo_settings(own: Settings) -> Iterator[Settings]:
    """Replaces this process's settings. The user's database, portals, alerts and exports are out of its reach."""
    kept = {
        "PORT": own.port,
        "UI_LANGUAGE": own.ui_language,
        "MODELS_FOLDER": own.models_folder,
        "MODELS_OFFLINE": own.models_offline,
        "TONE_TOOLS": ",".join(tool for tool in own.tone_tool_names if tool in BUILTIN_MODELS),
    }
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="atgarsis-demo-") as folder, serve_demo(Path(folder), now()) as portals:
        chosen = kept | {"HOME": folder, "PORTALS": ",".join(portals), "DEMO": True}
        os.environ.update({PREFIX + name: str(value) for name, value in chosen.items() if value})
        settings = read_settings()
        print(f"The demo's companies and articles are invented. Its data folder is {folder}.", file=sys.stderr)
        with open_database(settings) as database:
            with database.connection() as conn:
                for company in demo_companies():
                    save_company(conn, company)
            yield settings
