"""How the time to read a sheet grows with its frames."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.report import Row, Study, figure
from benchmarks.trial import Trial
from benchmarks.workers import Side, alternate, scaled
from ecs_engine import Assets

COUNTS = 200, 2000
FORMATS = {"Starling XML": "a.xml", "libGDX": "a.atlas", "GIF": "a.gif", "Numbered pictures": "walk_*.png"}


def write_sheets(folder: Path, count: int) -> Path:
    """Frames of 16 x 16 in each format. The atlases have clips of eight."""
    folder.mkdir()
    Image.new("RGBA", (16 * 50, 16 * (count // 50))).save(folder / "a.png")
    cells = [(f"clip{index // 8}_{index % 8}", index % 50 * 16, index // 50 * 16) for index in range(count)]
    xml = "".join(f'<SubTexture name="{n}" x="{x}" y="{y}" width="16" height="16"/>' for n, x, y in cells)
    (folder / "a.xml").write_text(f'<TextureAtlas imagePath="a.png">{xml}</TextureAtlas>', "utf-8")
    regions = "".join(f"{name}\nbounds:{x},{y},16,16\n" for name, x, y in cells)
    (folder / "a.atlas").write_text(f"a.png\n{regions}", "utf-8")
    pictures = [Image.new("RGB", (16, 16), (index % 256, 0, 0)) for index in range(count)]
    pictures[0].save(folder / "a.gif", save_all=True, append_images=pictures[1:])
    for index, picture in enumerate(pictures):
        picture.save(folder / f"walk_{index}.png")
    return folder


def reads(folder: Path, name: str) -> Trial:
    return Trial(lambda: Assets(folder).sheet(name), lambda: len(Assets(folder).sheet(name).frames))


def rows(effort: float) -> list[Row]:
    table: list[Row] = []
    with TemporaryDirectory() as temporary:
        folders = [write_sheets(Path(temporary, str(count)), count) for count in COUNTS]
        for title, name in FORMATS.items():
            sides = [(Side(reads), {"folder": folder, "name": name}) for folder in folders]
            results = alternate(sides, scaled(10, effort))
            assert tuple(result.outcome for result in results) == COUNTS, "frames were lost"
            few, many = (median(result.seconds) for result in results)
            table.append((title, figure(few * 1000), figure(many * 1000), figure(many / few)))
    return table


SHEETS = Study("sheets", ("Sheet", "200 frames, ms", "2,000 frames, ms", "Ratio"), rows)
