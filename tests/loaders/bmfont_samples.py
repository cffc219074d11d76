"""A font of three characters on two pages, in each form of BMFont."""

import struct

import numpy as np
from PIL import Image

KEYS = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
CHARS = [(65, 0, 0, 3, 5, 0, 1, 4, 0, 15), (86, 3, 0, 3, 5, 0, 1, 4, 0, 15), (33, 0, 0, 1, 5, 0, 1, 2, 1, 15)]
LETTERS = np.array(
    [[cell == "#" for cell in row] for row in [".#.#.#", "#.##.#", "####.#", "#.##.#", "#.#.#."]]
)
RECORDS = [
    ("info", {"face": '"Tiny Sans"', "size": -6, "charset": '""', "padding": "0,0,0,0", "outline": 0}),
    (
        "common",
        {"lineHeight": 8, "base": 6, "scaleW": 6, "scaleH": 5, "pages": 2, "packed": 0, "alphaChnl": 0},
    ),
    *(("page", {"id": page, "file": f'"pages/tiny {page}.png"'}) for page in (0, 1)),
    ("chars", {"count": 3}),
    *(("char", dict(zip(KEYS, char, strict=True))) for char in CHARS),
    ("kerning", {"first": 65, "second": 86, "amount": -1}),
]

TEXT = "".join(
    f"{tag} {' '.join(f'{key}={value}' for key, value in values.items())}\n" for tag, values in RECORDS
)


def _element(tag, values):
    quoted = (f'{key}="' + str(value).strip('"') + '"' for key, value in values.items())
    return f"  <{tag} {' '.join(quoted)}/>\n"


def _block(kind, data):
    return struct.pack("<BI", kind, len(data)) + data


XML = '<?xml version="1.0"?>\n<font>\n' + "".join(_element(*record) for record in RECORDS) + "</font>\n"
BINARY = b"BMF\3" + b"".join(
    [
        _block(1, struct.pack("<hBBH8B", -6, 0xC0, 0, 100, 1, 0, 0, 0, 0, 1, 1, 0) + b"Tiny Sans\0"),
        _block(2, struct.pack("<5H5B", 8, 6, 6, 5, 2, 0, 0, 4, 4, 4)),
        _block(3, b"pages/tiny 0.png\0pages/tiny 1.png\0"),
        _block(4, b"".join(struct.pack("<I4H3h2B", *char) for char in CHARS)),
        _block(5, struct.pack("<IIh", 65, 86, -1)),
    ]
)
FORMS = {"text": TEXT.encode(), "xml": XML.encode(), "binary": BINARY}


def write_font(folder, data=FORMS["text"]):
    (folder / "pages").mkdir(exist_ok=True)
    letters, mark = np.full((2, 5, 6, 4), (255, 255, 255, 0), np.uint8)
    letters[LETTERS], mark[[0, 1, 2, 4], 0] = 255, (0, 255, 0, 255)
    for page, pixels in enumerate((letters, mark)):
        Image.fromarray(pixels).save(folder / "pages" / f"tiny {page}.png")
    (folder / "tiny.fnt").write_bytes(data)
