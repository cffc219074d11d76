"""Small round worlds, and what stands, walks and turns on them."""

from dataclasses import KW_ONLY, field

from ecs_engine.core.component import component
from ecs_engine.core.fields import Entity, Name


@component
class Planet:
    """Ground around the entity's Transform. Its children stand on it by their `Polar`.

    `heights` are pixels above `radius`, at equal steps counter-clockwise from +x, joined by even slopes.
    `gravity` is in pixels a second squared, towards the centre.
    """

    radius: float
    heights: tuple[float, ...] = ()
    _: KW_ONLY
    gravity: float = 600

    def __post_init__(self) -> None:
        self.heights = tuple(map(float, self.heights))


@component
class Polar:
    """A place about the `Parent`, or about the origin: degrees counter-clockwise from +x, and pixels out.

    It sets the position and rotation of the Transform, with the entity's own up pointing outward.
    """

    angle: float = 0
    distance: float = 0


@component
class Walker:
    """Walks, jumps and falls on the `Planet` that is its `Parent`, by changing its `Polar`.

    `speed` is in pixels a second along the ground. `move` runs from -1 to 1, where 1 is to its own right,
    which is clockwise. Set `jump` for one jump: it is cleared every step, and ignored in the air.
    `rise` is its speed away from the centre.
    """

    speed: float = 60
    _: KW_ONLY
    jump_height: float = 30
    move: float = 0
    jump: bool = False
    rise: float = 0
    grounded: bool = False


@component
class WalkTo:
    """Sends a `Walker` by the shorter way to an angle, or to a `target` on its planet. Removed at the end.

    While there is a target, `angle` follows it.
    """

    angle: float = 0
    _: KW_ONLY
    target: Entity = 0


@component
class Interactable:
    """Something on a planet to walk up to. A walker stops `reach` pixels short of it.

    A click selects it within `margin` pixels of its Sprite, or of its position if it has none.
    """

    reach: float = 12
    _: KW_ONLY
    margin: float = 4


@component
class ClickToWalk:
    """Makes an input action send this `Walker` to what is under the mouse, or to that side of its planet.

    `hovered` is the `Interactable` under the mouse, or 0.
    """

    action: Name = "mouse:left"
    _: KW_ONLY
    hovered: Entity = field(default=0, init=False)


@component
class KeepOnTop:
    """Turns a planet so that an entity on it stays on top. On a camera, turns the view to the same end.

    `smoothing` is the seconds in which it closes about two thirds of the gap; 0 never lags.
    """

    entity: Entity
    _: KW_ONLY
    smoothing: float = 0


@component
class Spin:
    """Turns a Transform at `rate` degrees a second, and by `parallax` times whatever `follow` turns."""

    rate: float = 0
    _: KW_ONLY
    follow: Entity = 0
    parallax: float = 0.5
    _followed: Entity = 0
    _followed_rotation: float = 0
