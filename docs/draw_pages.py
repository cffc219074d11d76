"""Makes the pictures of the pages whose snippets draw them: python docs/draw_pages.py.

A picture that comes straight after a snippet is what that snippet left in `renderer`, at twice the size.
"""

import re
from pathlib import Path
from typing import Any

from PIL import Image

DOCS = Path(__file__).parent
PAGES = "light.md", "own-drawing.md"
SNIPPET = re.compile(r"^```python\n(.*?)^```\n(?:\n!\[[^\]]*\]\(([^)]*)\))?", re.MULTILINE | re.DOTALL)


def draw_page(page: Path) -> None:
    names: dict[str, Any] = {}
    for code, picture in SNIPPET.findall(page.read_text("utf-8")):
        exec(code, names)
        if picture:
            image = Image.fromarray(names["renderer"].pixels()).convert("RGB")
            image = image.resize((2 * image.width, 2 * image.height), Image.Resampling.NEAREST)
            image.save(DOCS / picture, optimize=True)
    names["renderer"].close()


if __name__ == "__main__":
    for name in PAGES:
        draw_page(DOCS / name)
