"""Usage: read_report.py PAGE

Prints the entries of a page from --report, and a count of its tags, as JSON. Saves its pictures
as 0.jpg, 1.jpg and so on. Fails if the page is not UTF-8 or refers to another file.
"""

import base64
import json
import sys
from collections import Counter
from dataclasses import asdict, dataclass, field
from html.parser import HTMLParser
from pathlib import Path

JPEG_PREFIX = "data:image/jpeg;base64,"


@dataclass
class Entry:
    section: str
    name: str = ""
    text: str = ""
    pictures: int = 0
    boxes: list[str] = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.tags: Counter[str] = Counter()
        self.latest_tag = self.section = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        assert "href" not in values
        if "src" in values:
            assert values["src"].startswith(JPEG_PREFIX)
            jpeg = base64.b64decode(values["src"].removeprefix(JPEG_PREFIX), validate=True)
            Path(f"{self.tags['img']}.jpg").write_bytes(jpeg)
            self.entries[-1].pictures += 1
        elif tag == "article":
            self.entries.append(Entry(self.section))
        elif tag == "i":
            self.entries[-1].boxes.append(values["style"])
        self.tags[tag] += 1
        self.latest_tag = tag

    def handle_endtag(self, tag: str) -> None:
        self.latest_tag = ""

    def handle_data(self, data: str) -> None:
        if self.latest_tag == "h2":
            self.section = data
        elif self.entries and not self.entries[-1].name:
            self.entries[-1].name = data
        elif self.entries:
            self.entries[-1].text += data


page = Page()
page.feed(Path(sys.argv[1]).read_text(encoding="utf-8"))
print(json.dumps({"entries": [asdict(entry) for entry in page.entries], "tags": page.tags}))
