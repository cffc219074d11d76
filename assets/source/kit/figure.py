"""A two-legged figure, posed by placing its hips, hands and feet. Knees and elbows follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from ecs_engine.assets.source.kit.canvas import Canvas
from ecs_engine.assets.source.kit.noise import Point, direction
from ecs_engine.assets.source.kit.palette import Ink

# Pixels from the ground to an ankle, leaving room for the shoe and its outline.
ANKLE = 3


class Eyes(Enum):
    OPEN = auto()
    SHUT = auto()


@dataclass(frozen=True)
class Pose:
    """Points are pixels from the ground under the figure, +x forward and +y up; pairs are (near, far)."""

    hip: Point
    hands: tuple[Point, Point]
    feet: tuple[Point, Point]
    lean: float = 0  # degrees forward
    nod: Point = (0, 0)
    eyes: Eyes = Eyes.OPEN
    sway: float = 0  # how far up a tail or tie is blown, about -1 to 1

    def moved(self, forward: float, up: float) -> "Pose":
        """The upper body shifted, with the feet left planted."""
        near, far = (plus(hand, (forward, up)) for hand in self.hands)
        return replace(self, hip=plus(self.hip, (forward, up)), hands=(near, far))


@dataclass(frozen=True)
class Joints:
    """Where a pose landed, in frame pixels from the top left."""

    hip: Point
    neck: Point
    hand: Point
    foot: Point


Detail = Callable[[Canvas, Pose, Joints], None]


@dataclass(frozen=True)
class Limb:
    bone: float  # length of each of its two halves
    radius: float
    upper: Ink
    lower: Ink
    end: Ink
    end_radius: float


@dataclass(frozen=True)
class Figure:
    size: tuple[int, int]
    head: str
    eyes: tuple[tuple[int, int], ...]
    spine: float
    chest: float  # radius
    shirt: Ink
    arm: Limb
    leg: Limb
    clothes: Detail
    behind: Detail | None = None
    eye_ink: Ink = Ink.BLACK

    def draw(self, pose: Pose) -> tuple[Canvas, Joints]:
        """The figure without its outline, so that it can still be given something to hold."""
        canvas = Canvas(*self.size)
        hip = self._in_frame(pose.hip)
        neck = plus(hip, direction(pose.lean - 90, self.spine))
        shoulder = plus(hip, direction(pose.lean - 90, self.spine - 2.5))
        near_shoulder, far_shoulder = (
            plus(shoulder, direction(pose.lean, self.chest * side)) for side in (-0.4, 0.4)
        )
        near_hand, far_hand = map(self._in_frame, pose.hands)
        near_foot, far_foot = map(self._in_frame, pose.feet)
        joints = Joints(hip, neck, near_hand, near_foot)

        if self.behind:
            self.behind(canvas, pose, joints)
        self._arm(canvas, far_shoulder, far_hand, near=False)
        self._leg(canvas, plus(hip, (1, 0)), far_foot, near=False)
        self._leg(canvas, plus(hip, (-1, 0)), near_foot, near=True)
        waist = plus(hip, direction(pose.lean - 90, self.chest - 1))
        canvas.solid(canvas.stroke(self.chest, waist, shoulder), self.shirt, shiny=False)
        self._head(canvas, pose, neck)
        self.clothes(canvas, pose, joints)
        self._arm(canvas, near_shoulder, near_hand, near=True)
        return canvas, joints

    def _in_frame(self, point: Point) -> Point:
        return self.size[0] / 2 + point[0], self.size[1] - point[1]

    def _head(self, canvas: Canvas, pose: Pose, neck: Point) -> None:
        head = Canvas.parse(self.head)
        for left, top in self.eyes:
            eye = (left, top, 1, 2) if pose.eyes is Eyes.OPEN else (left - 1, top + 1, 2, 1)
            head.box(*eye, self.eye_ink)
        lying = pose.lean < -60
        x, y = plus(neck, direction(-180 if lying else -90, head.height / 2 - 1))
        head = head.turned(1) if lying else head
        canvas.stamp(head, x + pose.nod[0] - head.width / 2, y - pose.nod[1] - head.height / 2)

    def _arm(self, canvas: Canvas, shoulder: Point, hand: Point, *, near: bool) -> None:
        limb, elbow = self.arm, _bend(shoulder, hand, self.arm.bone, 1)
        upper, lower = canvas.stroke(limb.radius, shoulder, elbow), canvas.stroke(limb.radius, elbow, hand)
        fist = canvas.oval(round(hand[0]), round(hand[1]), limb.end_radius)
        canvas.solid(lower | fist, limb.lower, shiny=False, edge=self.shirt.shade.shade if near else None)
        canvas.solid(upper, limb.upper, shiny=False)
        canvas.solid(fist, limb.end, shiny=False)
        if not near:
            canvas.darken((upper | lower) & ~fist & (canvas.where(limb.upper) | canvas.where(limb.lower)))

    def _leg(self, canvas: Canvas, hip: Point, ankle: Point, *, near: bool) -> None:
        limb, knee = self.leg, _bend(hip, ankle, self.leg.bone, -1)
        for radius, ends, ink in (
            (limb.radius - 0.3, (knee, ankle), limb.lower),
            (limb.radius, (hip, knee), limb.upper),
        ):
            canvas.fill(canvas.stroke(radius, *ends), ink if near else ink.shade)
        raised = ankle[1] < hip[1] + 2 and ankle[0] > hip[0] + limb.bone
        heel = round(ankle[0]) + 0.0, round(ankle[1]) + 0.5
        toe = plus(heel, (0.5, -2.5) if raised else (2, 0))
        canvas.solid(canvas.stroke(limb.end_radius, heel, toe), limb.end, shiny=near)


def plus(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1]


def stride(phase: float, reach: float, lift: float) -> tuple[Point, Point]:
    """Both feet at a phase of a walk. The near one lands at 0 and the far one at 0.5."""
    forward, down = direction(360 * phase)
    return (reach * forward, ANKLE + lift * max(0, -down)), (-reach * forward, ANKLE + lift * max(0, down))


def _bend(start: Point, end: Point, bone: float, side: int) -> Point:
    """The joint between two equal bones. Out of reach, the limb stretches straight."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    span_squared = dx * dx + dy * dy or 1
    bulge = side * math.sqrt(max(0, bone * bone / span_squared - 0.25))
    return start[0] + dx / 2 - dy * bulge, start[1] + dy / 2 + dx * bulge
