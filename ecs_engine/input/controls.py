"""The names of keys, mouse buttons and gamepad controls.

Keys are named for their place on a US keyboard, so "key:w" is above "key:s" on every layout.
"""

from string import ascii_lowercase

from ecs_engine.core.errors import did_you_mean


def _numbered(first: int, names: str) -> dict[int, str]:
    return {code: f"key:{name}" for code, name in enumerate(names.split(), first)}


KEYS = {
    **_numbered(4, " ".join(ascii_lowercase + "1234567890")),
    **_numbered(40, "enter escape backspace tab space minus equals left_bracket right_bracket backslash"),
    **_numbered(51, "semicolon quote backquote comma period slash caps_lock"),
    **_numbered(58, " ".join(f"f{number}" for number in range(1, 13))),
    **_numbered(73, "insert home page_up delete end page_down right left down up"),
    **_numbered(84, "keypad_divide keypad_multiply keypad_minus keypad_plus keypad_enter"),
    **_numbered(89, " ".join(f"keypad_{name}" for name in [*"1234567890", "period"])),
    **_numbered(224, "left_ctrl left_shift left_alt left_meta right_ctrl right_shift right_alt right_meta"),
}
"""By USB usage number, which is also SDL's scancode."""

MOUSE_BUTTONS = tuple(
    f"mouse:{name}" for name in ("left", "middle", "right", "wheel_up", "wheel_down", "back", "forward")
)
"""In pygame's order, which counts from 1."""

PAD_BUTTONS = tuple(
    f"pad:{name}"
    for names in (
        ("a", "b", "x", "y", "back", "guide", "start", "left_stick", "right_stick"),
        ("left_shoulder", "right_shoulder", "up", "down", "left", "right"),
    )
    for name in names
)
"""In SDL's order. The names are those of an Xbox pad, and the four directions are its d-pad."""

STICKS = tuple(
    tuple(f"pad:{side}_stick_{way}" for way in ("left", "right", "up", "down")) for side in ("left", "right")
)
TRIGGERS = ("pad:left_trigger", "pad:right_trigger")

CONTROLS = frozenset([*KEYS.values(), *MOUSE_BUTTONS, *PAD_BUTTONS, *STICKS[0], *STICKS[1], *TRIGGERS])


def is_pad(name: str) -> bool:
    return name.startswith("pad:")


def check_control(name: str) -> None:
    if not isinstance(name, str) or name not in CONTROLS:
        hint = did_you_mean(str(name) if ":" in str(name) else f"key:{name}", sorted(CONTROLS))
        raise ValueError(
            f"{name!r} is not a control. Controls look like 'key:space', 'mouse:left' and 'pad:a'.{hint}"
        )
