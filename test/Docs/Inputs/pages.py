"""The pages of the manual, and the fenced blocks in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FENCED = re.compile(
    r"^((?:<!--.*-->\n+)*) *```(\S*) *(\S*)\n((?s:.*?))^ *```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    line: int
    comments: str
    language: str
    file: str
    text: str

    def notes(self, kind):
        return re.findall(f"<!-- {kind}: (.*) -->", self.comments)


def all_pages():
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    text = page.read_text()
    return [Block(text.count("\n", 0, match.start(2)) + 1, *match.groups())
            for match in FENCED.finditer(text)]


def prose_of(page):
    return FENCED.sub("", page.read_text())
