import random

import numpy as np
import pytest
from PIL import Image

from ecs_engine import AssetError, Assets
from ecs_engine.graphics.fonts.bitmap_font import BitmapFace, scale_of
from ecs_engine.graphics.fonts.layout import lay_out
from ecs_engine.loaders.bmfont import font as reader
from ecs_engine.loaders.bmfont.font import read_bitmap_font
from tests.loaders.bmfont_samples import BINARY, FORMS, LETTERS, TEXT, XML, write_font


@pytest.fixture
def load(tmp_path):
    write_font(tmp_path)

    def load(data):
        (tmp_path / "tiny.fnt").write_bytes(data.encode() if isinstance(data, str) else data)
        return Assets(tmp_path).load("tiny.fnt", read_bitmap_font)

    return load


def contents(font):
    chars = {code: (char.pixels.tolist(), *char[1:]) for code, char in font.chars.items()}
    return font.size, font.line_height, font.base, font.kernings, chars


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_metrics_kerning_and_pages(load, form):
    font = load(FORMS[form])
    assert contents(font)[:4] == (6, 8, 6, {(65, 86): -1})
    assert np.array_equal(font.chars[86].pixels[..., 3] > 0, LETTERS[:, 3:])
    assert (font.chars[33].pixels[0, 0].tolist(), font.chars[33][1:]) == ([0, 255, 0, 255], (0, 1, 2))
    assert lay_out(BitmapFace(font, 2), "AVA").lines[0].pens == [0, 6, 14]


@pytest.mark.parametrize("text", [TEXT, XML], ids=["text", "xml"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("pages/tiny", "PAGES\\Tiny"),
        lambda text: text.replace("pages/tiny", "C:\\Users\\Zoë\\pages\\tiny"),
        lambda text: text.upper().replace("XML VERSION", "xml version"),
        lambda text: "\n\n" + text.replace(" x", " \t x").replace("\n", "  \n\n").rstrip(),
    ],
)
def test_a_font_is_the_same_however_it_was_saved(load, text, save):
    assert contents(load(save(text))) == contents(load(TEXT))


@pytest.mark.parametrize("extra", ['letter="""', 'letter="="', 'letter=" "', "letter=space"])
def test_a_generator_may_add_the_letter(load, extra):
    assert contents(load(TEXT.replace(" page=", f" {extra} page="))) == contents(load(TEXT))


def test_hiero_may_count_too_few_characters_and_leave_out_a_space(load):
    assert contents(load(TEXT.replace("count=3", "count=2").replace("86 x=", "86x="))) == contents(load(TEXT))


@pytest.mark.parametrize(
    ("pixel", "outline", "drawn"),
    [
        ((100, 100, 100, 100), 0, [255, 255, 255, 100]),
        ((0, 0, 0, 100), 0, [0, 0, 0, 100]),
        ((100, 100, 100, 100), 1, [0, 0, 0, 200]),
        ((255, 255, 255, 200), 1, [145, 145, 145, 255]),
    ],
    ids=["glyph in all", "black", "both in all", "both in alpha"],
)
def test_the_channels_of_a_32_bit_page(load, tmp_path, pixel, outline, drawn):
    Image.new("RGBA", (6, 5), pixel).save(tmp_path / "pages" / "tiny 0.png")
    font = load(TEXT.replace("outline=0", f"outline={outline}").replace("alphaChnl=0", "alphaChnl=2"))
    assert font.chars[65].pixels[0, 0].tolist() == drawn


def test_a_gray_page_is_coverage_and_may_hold_an_outline(load, tmp_path):
    Image.fromarray(np.where(LETTERS, 255, 100).astype(np.uint8)).save(tmp_path / "pages" / "tiny 0.png")
    font = load(TEXT)
    assert font.smooth and font.chars[65].pixels[0, :2].tolist() == [[255, 255, 255, 100], [255] * 4]
    font = load(TEXT.replace("outline=0", "outline=1").replace("alphaChnl=0", "alphaChnl=2"))
    assert font.chars[65].pixels[0, :2].tolist() == [[0, 0, 0, 200], [255] * 4]


@pytest.mark.parametrize(("chnl", "coverage"), [(1, 30), (2, 20), (4, 10), (8, 40)])
def test_a_packed_font_has_a_character_in_each_channel(load, tmp_path, chnl, coverage):
    Image.new("RGBA", (6, 5), (10, 20, 30, 40)).save(tmp_path / "pages" / "tiny 0.png")
    font = load(TEXT.replace("packed=0", "packed=1").replace("chnl=15", f"chnl={chnl}"))
    assert font.chars[65].pixels[0, 0].tolist() == [255, 255, 255, coverage]


def test_a_binary_fonts_page_may_be_named_like_a_file_signature(load, tmp_path):
    (tmp_path / "pages").rename(tmp_path / "BMart")
    assert 65 in load(BINARY.replace(b"pages", b"BMart")).chars


def test_ids_of_a_windows_character_set(load):
    font = load(TEXT.replace('charset=""', 'charset="RUSSIAN"').replace("=65", "=198"))
    assert ord("Ж") in font.chars and font.kernings == {(ord("Ж"), 86): -1}
    assert 198 in load(TEXT.replace('charset=""', 'charset="RUSSIAN" unicode=1').replace("=65", "=198")).chars


def test_a_missing_character_is_the_fonts_own_fallback_or_a_box_and_a_space_is_blank(load):
    face = BitmapFace(load(TEXT), 1)
    assert face.glyph("z").mask[[0, -1]].all() and not face.glyph("z").mask[1:-1, 1:-1].any()
    assert (face.glyph(" ").mask.size, face.width(" ")) == (0, 2)
    face = BitmapFace(load(TEXT.replace("id=86", "id=-1")), 1)
    assert np.array_equal(face.glyph("z").mask > 0, LETTERS[:, 3:])


def test_size_picks_a_whole_multiple(load):
    assert [scale_of(load(TEXT.replace("size=-6", "size=5")), size) for size in (1, 10, 11, 19, 20)] == [
        1,
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "tiny.fnt has no characters"),
        (TEXT[: TEXT.index("xadvance")], "tiny.fnt, line 6: char has no xadvance"),
        (TEXT.replace("x=3", "x=three"), "tiny.fnt, line 7: char has x=three"),
        (TEXT.replace("x=3", "x=30"), r"line 7: char 86 is 3x5 at \(30, 0\), but its page is 6x5"),
        (TEXT.replace("page=1", "page=2"), "line 8: char 33 is on page 2, but there is none"),
        (TEXT.replace("tiny 1", "gone"), "line 4: tiny.fnt refers to 'pages/gone.png'"),
        (TEXT.replace("lineHeight=8", "lineHeight=9999"), "line 2: common has lineheight=9999.*1,024"),
        (TEXT.replace("width=1", "width=60000"), "line 8: char has width=60000.*1,024"),
        (TEXT[: TEXT.index("char id=33")], "tiny.fnt, line 5: chars has count=3, but there are 2"),
        (XML[:-40], r"tiny.fnt, line \d+"),
        (XML.replace('amount="-1"', 'amount="nan"'), "tiny.fnt, line 11: kerning has amount=nan"),
        (BINARY[:-3], "tiny.fnt, byte 157: the file is cut off in block 5"),
        (b"BMF\2" + BINARY[4:], "tiny.fnt, byte 3: only version 3"),
        (b"BMF\3\4\xff\xff\xff\xff", "byte 4: the file is cut off"),
    ],
    ids=lambda value: str(len(value)),
)
def test_damage_is_named_with_its_place(load, data, message):
    with pytest.raises(AssetError, match=message):
        load(data)


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FONT_BYTES", "bytes"), ("MAX_PIXELS", "line 3.*pixels")]
)
def test_limits_hold_before_a_page_is_decoded(load, monkeypatch, limit, message):
    monkeypatch.setattr(reader, limit, 29)
    monkeypatch.delattr(Image.Image, "convert")
    with pytest.raises(AssetError, match=f"{message}.*the limit is 29"):
        load(TEXT)


@pytest.mark.parametrize("form", FORMS)
def test_a_corrupted_file_is_refused_by_name_or_can_be_drawn(load, form):
    chance, loaded = random.Random(form), 0
    for _ in range(300):
        data = bytearray(FORMS[form])
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data) + 1)
            filler = chance.choice([b"", b"9", b"-", b"1e99", b'"', b"\0", chance.randbytes(1)])
            data[at : at + chance.choice([0, 1, 1, 1, 9, 999])] = filler
        try:
            font = load(bytes(data))
        except AssetError as error:
            assert "tiny.fnt" in str(error)
            continue
        face, loaded = BitmapFace(font, scale_of(font, 20)), loaded + 1
        assert all(face.glyph(part).mask.ndim == 2 for part in lay_out(face, "AV! é שלום", wrap=20).clusters)
    assert 0 < loaded < 300


def test_fonts_of_the_corpus_have_all_of_ascii(corpus):
    paths = sorted((corpus / "bmfont").rglob("*.fnt"))
    assert paths
    for path in paths:
        font = Assets(path.parent).load(path.name, read_bitmap_font)
        assert all(font.chars[code].pixels[..., 3].any() for code in range(33, 127))
