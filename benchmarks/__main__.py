"""`make bench`: every benchmark of speed, one after another. Arguments are the sizes of the invented archives."""

import subprocess
import sys

from tests.conftest import SHARED_DATA

ON_INVENTED_DATA = [["scale", *sys.argv[1:]]]
ON_REAL_DATA = [["tone_speed"], ["crawl"], ["extraction", str(SHARED_DATA / "pages")], ["matching"], ["night"]]

for name, *arguments in ON_INVENTED_DATA + (ON_REAL_DATA if SHARED_DATA.is_dir() else []):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
if not SHARED_DATA.is_dir():
    print("\nThe other benchmarks need real pages and sentences: see docs/developer/changes.md.")
