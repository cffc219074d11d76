"""Makes the pictures of the pages whose snippets draw them: python docs/draw_pages.py [PAGE.md...]

A picture that comes straight after a snippet is what that snippet left in `renderer`, at twice the size.
"""

import re
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

DOCS = Path(__file__).resolve().parent
PAGES = "light.md", "own-drawing.md", "camera.md", "shaders.md"
SHADER = re.compile(r"^```glsl\n// (\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SNIPPET = re.compile(r"^```python\n(.*?)^```\n(?:\n!\[[^\]]*\]\(([^)]*)\))?", re.MULTILINE | re.DOTALL)


def draw_page(page: Path) -> None:
    names: dict[str, Any] = {}
    text = page.read_text("utf-8")
    for name, source in SHADER.findall(text):
        Path(name).write_text(source, "utf-8")
    for code, picture in SNIPPET.findall(text):
        exec(code, names)
        if picture:
            image = Image.fromarray(names["renderer"].pixels()).convert("RGB")
            image = image.resize((2 * image.width, 2 * image.height), Image.Resampling.NEAREST)
            image.save(DOCS / picture, optimize=True)
    names["renderer"].close()


if __name__ == "__main__":
    for name in sys.argv[1:] or PAGES:
        with TemporaryDirectory() as folder, chdir(folder):
            draw_page(DOCS / name)
