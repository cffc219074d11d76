"""The fox."""

from dataclasses import replace

from ecs_engine.assets.source.kit.canvas import Canvas, Mask
from ecs_engine.assets.source.kit.figure import ANKLE, Eyes, Figure, Joints, Limb, Pose, plus, stride
from ecs_engine.assets.source.kit.noise import direction
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, Frame, sheet

SIZE = 56, 40
BODY_WIDTH, STANDING, CROUCHED = 12, 28, 14
BLADE = 13

FACE = """
    .loooyyyoo...
    looooooooooo.
    looooooooooo.
    looooooooooo.
    wlooowwwwwwwk
    .wwwwhwwwwwww
    ..mwwwwwmmm..
"""
EARS_UP = """
    .u......u....
    .uu....uu....
    .ooo..loo....
    .ohoo.lloo...
    .ohooooooo...
"""
EARS_FLAT = """
    uuoo.uloo....
    .ohooooooo...
"""


def _tail(canvas: Canvas, pose: Pose, joints: Joints) -> None:
    root = plus(joints.hip, (-2, -1))
    middle = plus(root, direction(178 + 14 * pose.sway, 6))
    tip = plus(middle, direction(210 + 25 * pose.sway, 5))
    fur = canvas.stroke(1.5, root, middle) | canvas.oval(*middle, 2.9) | canvas.stroke(2, middle, tip)
    canvas.solid(fur, Ink.ORANGE, shiny=False)
    canvas.solid(fur & canvas.oval(*tip, 3), Ink.WHITE)


def _scarf_and_belt(canvas: Canvas, pose: Pose, joints: Joints) -> None:
    def across(height: float, radius: float, half_width: float) -> Mask:
        middle = plus(joints.hip, direction(pose.lean - 90, height))
        ends = (plus(middle, direction(pose.lean, side * half_width)) for side in (-1, 1))
        return canvas.stroke(radius, *ends)

    tunic = canvas.where(Ink.BLUE) | canvas.where(Ink.NAVY)
    canvas.fill(across(1.5, 0.6, 4) & tunic, Ink.GOLD)
    knot = plus(joints.neck, (-3, 2))
    loose = canvas.stroke(1.1, knot, plus(knot, direction(160 + 30 * pose.sway, 4.5))) & ~canvas.painted
    canvas.solid(across(7, 1.2, 3) & (tunic | ~canvas.painted) | loose, Ink.RED, shiny=False)


FOX = Figure(
    size=SIZE,
    head=EARS_UP + FACE,
    eyes=((6, 7), (10, 7)),
    spine=9,
    chest=3.7,
    shirt=Ink.BLUE,
    arm=Limb(3.2, 1.3, Ink.SKY, Ink.ORANGE, Ink.ORANGE, 1.7),
    leg=Limb(3.2, 1.7, Ink.ORANGE, Ink.ORANGE, Ink.BROWN, 1.4),
    clothes=_scarf_and_belt,
    behind=_tail,
)
DUCKED_FOX = replace(FOX, head=EARS_FLAT + FACE, eyes=((6, 4), (10, 4)), spine=7, chest=3.2)

PLANTED = (-3, ANKLE), (2, ANKLE)
STAND = Pose((0, 9), ((-3, 10), (5, 11)), PLANTED)
CROUCH = Pose((-5, 6), ((0, 3), (5, 3)), ((-6, ANKLE), (-3, ANKLE)), 85, (2, -1), sway=-0.5)
RECOIL = Pose((-1, 10), ((-8, 16), (5, 18)), ((2, 4), (5, 6)), -20, eyes=Eyes.SHUT, sway=1)


def _frame(pose: Pose, height: int = STANDING) -> Frame:
    canvas, joints = (FOX if height == STANDING else DUCKED_FOX).draw(pose)
    return Frame(canvas.outlined(), {"hand": joints.hand}, {"body": _body(height)})


def _body(height: int) -> tuple[int, int, int, int]:
    return (SIZE[0] - BODY_WIDTH) // 2, SIZE[1] - height, BODY_WIDTH, height


def _idle(index: int) -> Frame:
    pose = STAND.moved(0, -(index % 4 >= 2))
    return _frame(
        replace(pose, sway=direction(45 * index, 0.6)[1], eyes=Eyes.SHUT if index == 7 else Eyes.OPEN)
    )


def _walk(index: int) -> Frame:
    swing, _ = direction(45 * index)
    bob = (0, -1, 0, 1)[index % 4]
    hands = (-4.5 * swing, 12 + bob), (3 + 4 * swing, 12 + bob)
    frame = _frame(Pose((0, 9 + bob), hands, stride(index / 8, 5, 3.5), 10, sway=-0.1 - 0.4 * bob))
    if index % 4 == 0:
        frame.points["foot"] = SIZE[0] / 2 + 5, SIZE[1]
        frame.triggers["footstep"] = "foot"
    return frame


def _crawl(index: int) -> Frame:
    near, far = stride(index / 6, 2.5, 1.5)
    hands, feet = (far, plus(near, (4, 0))), (plus(near, (-6, 0)), plus(far, (-5, 0)))
    return _frame(replace(CROUCH, hands=hands, feet=feet, sway=direction(60 * index, 0.3)[1] - 0.6), CROUCHED)


def _climb(index: int) -> Frame:
    reach = direction(60 * index, 3)[0]
    hands, feet = ((5, 16 + reach), (7, 18 - reach)), ((2, 5.5 - reach * 0.8), (3, 5.5 + reach * 0.8))
    return _frame(Pose((-1, 10), hands, feet, nod=(-1, 0), sway=reach / 8 - 1))


def _swing(pose: Pose, degrees: float, trail: float = 0) -> Frame:
    """The sword held out at an angle. A frame with a trail of that many degrees is one that strikes."""
    canvas, joints = FOX.draw(pose)
    hand = joints.hand
    tip, guard = plus(hand, direction(-degrees, BLADE)), plus(hand, direction(-degrees, 2))
    canvas.solid(canvas.stroke(1.2, guard, tip), Ink.WHITE)
    canvas.fill(
        canvas.stroke(0.8, *(plus(guard, direction(side - degrees, 2.5)) for side in (-90, 90))), Ink.GOLD
    )
    frame = Frame(canvas.outlined(), {"hand": hand}, {"body": _body(STANDING)})
    if trail:
        shares = [step / 8 for step in range(9)]
        outer = [plus(hand, direction(-degrees - trail * share, BLADE + 3)) for share in shares]
        inner = [plus(hand, direction(-degrees - trail * share, BLADE - 4 + 7 * share)) for share in shares]
        arc = canvas.polygon(*outer, *reversed(inner)) & ~frame.picture.painted
        frame.picture.fill(arc, Ink.ICE)
        frame.picture.fill(arc & ~canvas.oval(*hand, BLADE + 0.5), Ink.WHITE)
        frame.points["blade"] = plus(hand, direction(-degrees, BLADE - 3))
    return frame


def _attack() -> list[Frame]:
    lunge = (-5, ANKLE), (5, ANKLE)
    return [
        _swing(Pose((-1, 9), ((-7, 18), (4, 13)), PLANTED, -10), 125),
        _swing(Pose((1, 8), ((8, 16), (-3, 12)), lunge, 10, sway=0.5), 40, 70),
        _swing(Pose((2, 8), ((10, 13), (-4, 13)), lunge, 20, sway=1), 0, 80),
        _swing(Pose((2, 8), ((9, 11), (-4, 13)), lunge, 22, sway=0.6), -30, 45),
        _swing(Pose((1, 9), ((4, 10), (0, 11)), lunge, 8), -25),
    ]


def _death() -> list[Frame]:
    lying = Pose((2, 5), ((1, 3), (1, 9)), ((8, 3), (9, 4)), -88, (0, 2), Eyes.SHUT, -0.6)
    poses = [
        RECOIL,
        replace(RECOIL, hip=(0, 13), hands=((-9, 21), (3, 22)), feet=((5, 9), (7, 12)), lean=-38),
        replace(RECOIL, hip=(1, 11), hands=((-4, 19), (2, 19)), feet=((7, 11), (7, 15)), lean=-65),
        replace(lying, feet=((7, 8), (5, 11))),
        replace(lying.moved(0, 1), feet=((8, 5), (8, 7))),
        lying,
    ]
    return [Frame(FOX.draw(pose)[0].outlined(), rects={"body": _body(STANDING)}) for pose in poses]


def files() -> Files:
    rising = Pose((0, 10), ((-6, 12), (8, 18)), ((-4, 3), (4, 7)), 5)
    falling = Pose((0, 10), ((-7, 18), (8, 17)), ((-2, 5), (4, 4)), -4)
    sliding = Pose((-1, 9), ((-6, 13), (5, 18)), ((2, 3), (3, 7)), -8, (-1, 0))
    hanging = Pose((0, 10), ((8, 22), (-6, 14)), ((-5, 5), (0, 3)), 4, (-2, 0))
    return sheet(
        "hero",
        "bottom_middle",
        idle=Clip([_idle(index) for index in range(8)], 6),
        walk=Clip([_walk(index) for index in range(8)], 14),
        jump=Clip([_frame(replace(rising, sway=sway)) for sway in (-1.4, -1)]),
        fall=Clip([_frame(replace(falling, sway=sway)) for sway in (1.3, 0.9)]),
        crouch=Clip([_frame(replace(CROUCH, sway=sway), CROUCHED) for sway in (-0.4, -0.7)], 3),
        crawl=Clip([_crawl(index) for index in range(6)]),
        climb=Clip([_climb(index) for index in range(6)]),
        wall_slide=Clip([_frame(replace(sliding, sway=sway)) for sway in (1.2, 0.8)]),
        attack=Clip(_attack(), 16, loop=False),
        hurt=Clip([_frame(RECOIL), _frame(replace(RECOIL.moved(0, -1), lean=-12, sway=0.4))], 8),
        death=Clip(_death(), loop=False),
        swing=Clip([_frame(replace(hanging, sway=sway)) for sway in (-0.2, 0.3)]),
    )
