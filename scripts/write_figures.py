#!/usr/bin/env python3
"""Write the tables and the picture of the README and the manual from the recorded reports.

A table stands between the lines <!-- figures: NAME --> and <!-- end of figures -->.
"""

import argparse
import re
import sys
from pathlib import Path

from figures.picture import speed_picture
from figures.recordings import Recordings
from figures.tables import TABLES

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(<!-- end of figures -->)", re.DOTALL)


def with_figures(text: str, recordings: Recordings) -> str:
    def block(found: re.Match[str]) -> str:
        if found[2] not in TABLES:
            raise ValueError(f"there is no table {found[2]}, only {', '.join(TABLES)}")
        return f"{found[1]}\n{TABLES[found[2]](recordings)}\n{found[3]}"

    return BLOCK.sub(block, text)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true", help="only exit 1 if a page would change")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout (default: this one)")
    arguments = parser.parse_args()
    recordings = Recordings(arguments.root / "reports/h100")
    files = {arguments.root / "docs/speed.svg": speed_picture(recordings)}
    for page in [arguments.root / "README.md", *sorted(arguments.root.glob("docs/*.md"))]:
        try:
            files[page] = with_figures(page.read_text(encoding="utf-8"), recordings)
        except ValueError as error:
            parser.error(f"{page}: {error}")
    stale = False
    for file, text in files.items():
        if file.exists() and file.read_text(encoding="utf-8") == text:
            continue
        stale = True
        print(f"{file} {'is out of date; run ' + parser.prog if arguments.check else 'is written'}")
        if not arguments.check:
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
    return int(stale and arguments.check)


if __name__ == "__main__":
    sys.exit(main())
