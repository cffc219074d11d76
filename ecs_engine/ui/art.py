"""The built-in theme's pictures. They are typed here, as the built-in font is, so that they need no file."""

import numpy as np

from ecs_engine.loaders.sheet import Pixels

INKS = {
    "k": 0x211A33,
    "n": 0x312C54,
    "d": 0x4A4878,
    "s": 0x6D749C,
    "e": 0x9AA8C4,
    "m": 0xCDD9E8,
    "w": 0xFFFAF0,
    "o": 0xF79A38,
    "y": 0xFFD24D,
    "q": 0xFFF1B8,
    "M": 0x2E7856,
    "G": 0x55AA50,
    "L": 0xA5D85E,
    "N": 0x2C4088,
    "B": 0x3C76CC,
    "S": 0x68B4F0,
    "I": 0xA8E0F8,
}
"""Colours of the project's palette, by its letters. A dot is clear."""

DRAWINGS = """
    panel      button   button_hover  button_down  slot     slot_hover  slot_down  field    tooltip  focus
    ..kkkkk..  .kkkkk.  .kkkkk.       .kkkkk.      .kkkkk.  .kkkkk.     .kkkkk.    .ddddd.  .eeeee.  .qqqqq.
    .kmmmmmk.  kSSSSSk  kIIIIIk       kkkkkkk      ksssssk  keeeeek     kkkkkkk    dkkkkkd  ekkkkke  yy...yy
    kesdddsek  kBBBBBk  kSBBBSk       kNNNNNk      kdddddk  ksssssk     knnnnnk    dkkkkkd  ekkkkke  y.....y
    kednnndek  kBBBBBk  kSBBBSk       kNNNNNk      kdddddk  ksssssk     knnnnnk    dkkkkkd  ekkkkke  y.....y
    kednnndek  kBBBBBk  kSBBBSk       kNNNNNk      kdddddk  ksssssk     knnnnnk    dkkkkkd  ekkkkke  y.....y
    kednnndek  kNNNNNk  kSSSSSk       kNNNNNk      knnnnnk  kdddddk     kdddddk    dkkkkkd  ekkkkke  yy...yy
    kesdddsek  .kkkkk.  .kkkkk.       .kkkkk.      .kkkkk.  .kkkkk.     .kkkkk.    .sssss.  .eeeee.  .ooooo.
    .ksssssk.  .        .             .            .        .           .          .        .        .
    ..kkkkk..  .        .             .            .        .           .          .        .        .

    track  fill   thumb  selection
    .kkk.  .kkk.  .kkk.  .BBB.
    kkkkk  kLLLk  kmmmk  BBBBB
    kkkkk  kGGGk  keeek  BBBBB
    kkkkk  kMMMk  ksssk  BBBBB
    .ddd.  .kkk.  .kkk.  .BBB.

    toggle       toggle_on    knob     knob_hover  arrow_left  arrow_right
    .ddddddddd.  .kkkkkkkkk.  .kkkkk.  .kkkkk.     ...m        m...
    dkkkkkkkkkd  kLLLLLLLLLk  kwwwwwk  kwwwwwk     ..mm        mm..
    dkkkkkkkkkd  kGGGGGGGwGk  kmmmmmk  kqqqqqk     .mmm        mmm.
    dkkkkkkkkkd  kGGGGGGwwGk  kmmmmmk  kqqqqqk     mmmm        mmmm
    dkkkkkkkkkd  kGwGGGwwMGk  kmeeemk  kqyyyqk     .mmm        mmm.
    dkkkkkkkkkd  kGwwGwwMGGk  kmmmmmk  kqqqqqk     ..mm        mm..
    dkkkkkkkkkd  kGMwwwMGGGk  kmeeemk  kqyyyqk     ...m        m...
    dkkkkkkkkkd  kGGMwMGGGGk  kmmmmmk  kqqqqqk     .           .
    dkkkkkkkkkd  kGGGMGGGGGk  kmmmmmk  kqqqqqk     .           .
    dkkkkkkkkkd  kMMMMMMMMMk  ksssssk  koooook     .           .
    .sssssssss.  .kkkkkkkkk.  .kkkkk.  .kkkkk.     .           .
"""
"""Blocks of pictures under their names. A lone dot fills up a short column."""

UNSTRETCHED = "toggle", "knob", "arrow"
"""How the names of the pictures begin that are drawn at their own size. The others are nine-slices."""


def pictures() -> dict[str, Pixels]:
    colors = {".": (0, 0, 0, 0)} | {letter: (*rgb.to_bytes(3), 255) for letter, rgb in INKS.items()}
    return {
        name: np.array([[colors[letter] for letter in row] for row in rows if row != "."], np.uint8)
        for block in DRAWINGS.strip().split("\n\n")
        for name, *rows in zip(*(line.split() for line in block.splitlines()), strict=True)
    }
