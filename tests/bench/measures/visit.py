"""What a phone downloads from the QR code to its first cards, headers included."""

import re
from html import unescape
from urllib.parse import urljoin

from tests.bench import sites
from tests.bench.classroom import Classroom
from tests.bench.report import Row

# A browser fetches only the range that the text needs, and of two faces for that range only the later.
FONT = re.compile(r'url\("([^"]+)"\)[^}]*?unicode-range: ?U\+0000')
IMPORTED = re.compile(r'(?:\bimport|\bfrom) ?"(\.[^"]+)"')
LINKED = re.compile(r'<(?:link|script|img)\b[^>]*\b(?:href|src)="([^"]+)"')


async def measure():
    async with sites.started() as site:
        room, browser = await Classroom(site).open(1, 1), site.browser()
        door = await browser.get(room.entrance)
        joined = await browser.post(room.entrance, name="Visitor")
        page = await browser.get(joined.header("hx-redirect"))
        views = len(room.phones[0].screen.view)
        await room.prepare()
        await room.press()
        views += len(room.phones[0].screen.view)
        files, paths = {}, [unescape(path) for path in LINKED.findall(door.text + page.text)]
        for path in paths:
            if path in files:
                continue
            files[path] = reply = await browser.get(path)
            named = IMPORTED.findall(reply.text) + FONT.findall(reply.text)[-1:] if ".woff2" not in path else []
            paths += [urljoin(path, address) for address in named]
    assert any(".woff2" in path for path in files), "The font was not counted."
    pages = door.size + joined.size + page.size + views
    first = (pages + sum(reply.size for reply in files.values())) / 1000
    cached = sum("immutable" in reply.header("cache-control") for reply in files.values())
    return [
        Row(
            "A phone's first visit, everything included, compressed",
            "under 110 kB; later visits from cache",
            f"{first:.1f} kB; {cached} of {len(files)} files cached for good, leaving {pages / 1000:.1f} kB",
            first < 110 and cached == len(files),
        )
    ]
