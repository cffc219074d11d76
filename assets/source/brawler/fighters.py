"""The hero and three enemies, who share one set of poses."""

from dataclasses import replace

from ecs_engine.assets.source.kit.canvas import Canvas
from ecs_engine.assets.source.kit.figure import ANKLE, Eyes, Figure, Joints, Limb, Pose, plus, stride
from ecs_engine.assets.source.kit.noise import Point, direction
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, Frame, sheet

SIZE = 64, 48

HERO_HEAD = """
    ...uubbbuu..
    ..ubbccbbbu.
    .ubbbbbbbbbu
    .rrrlllrrrrr
    .uubuhhhhhu.
    .uuuhhhhhhh.
    .uhuhhhhhhh.
    .uthhhhhhhhh
    ..uthphhhhh.
    ...thhhrrhh.
    ....tthhht..
"""
MANAGER_HEAD = """
    ...tthhhtt..
    ..tthhhttttt
    .mtttttttttt
    mmmttuuttuut
    mmmtkkkkkkkk
    emmkkIwktIwk
    ectttIIttIIt
    .cttttttttct
    .ccttmmmmmmm
    ..cctmeuuuem
    ...cctttttc.
"""
ROBOT_HEAD = """
    .....rl......
    ......s......
    .mwwwwwwwwwm.
    emmmmmmmmmmmm
    emmnnnnnnnnnm
    esmnnnnnnnnnm
    ysmnnnnnnnnnm
    esmnnnnnnnnnm
    emmnnnrrrrnnm
    emmmmmmmmmmmm
    .seeeeeeeGee.
"""


def _on_chest(pose: Pose, joints: Joints, forward: float, down: float) -> Point:
    return plus(plus(joints.neck, direction(pose.lean, forward)), direction(pose.lean + 90, down))


def _ponytail(canvas: Canvas, pose: Pose, joints: Joints) -> None:
    if pose.lean > -60:
        root = plus(joints.neck, (-5, -8))
        bend = plus(root, direction(150 + 20 * pose.sway, 3))
        tip = plus(bend, direction(105 + 35 * pose.sway, 5))
        canvas.solid(canvas.stroke(2, root, bend) | canvas.stroke(1.5, bend, tip), Ink.BROWN)


def _tie(canvas: Canvas, pose: Pose, joints: Joints) -> None:
    knot, tip = _on_chest(pose, joints, 2, 2.2), _on_chest(pose, joints, 3 + pose.sway, 9)
    canvas.solid(canvas.stroke(1.1, knot, tip), Ink.RED, shiny=False)


def _shirt_front(canvas: Canvas, pose: Pose, joints: Joints) -> None:
    corners = (_on_chest(pose, joints, *corner) for corner in ((-2, 1), (6, 1), (3.5, 11)))
    canvas.fill(canvas.polygon(*corners) & canvas.painted, Ink.WHITE)
    canvas.fill(
        canvas.stroke(0.9, _on_chest(pose, joints, 2.5, 2), _on_chest(pose, joints, 3.2, 8)), Ink.GOLD
    )


def _paper_slot(canvas: Canvas, pose: Pose, joints: Joints) -> None:
    for radius, down, ink in ((1.2, 7.5, Ink.PINE), (1.1, 9, Ink.WHITE)):
        canvas.fill(canvas.stroke(radius, *(_on_chest(pose, joints, x, down) for x in (1, 4))), ink)


HERO = Figure(
    size=SIZE,
    head=HERO_HEAD,
    eyes=((6, 5), (9, 5)),
    spine=13,
    chest=4.6,
    shirt=Ink.WHITE,
    arm=Limb(5.2, 1.8, Ink.WHITE, Ink.PEACH, Ink.PEACH, 2.4),
    leg=Limb(7, 2.5, Ink.BLUE, Ink.BLUE, Ink.RED, 1.7),
    clothes=_tie,
    behind=_ponytail,
)
MANAGER = Figure(
    size=SIZE,
    head=MANAGER_HEAD,
    eyes=((6, 5), (10, 5)),
    spine=14,
    chest=6.2,
    shirt=Ink.VIOLET,
    arm=Limb(5.2, 2.2, Ink.VIOLET, Ink.VIOLET, Ink.TAN, 2.7),
    leg=Limb(7, 2.8, Ink.PLUM, Ink.PLUM, Ink.BROWN, 1.7),
    clothes=_shirt_front,
)
BOSS = replace(
    MANAGER,
    head=MANAGER_HEAD.replace("m", "y").replace("e", "o").replace("I", "r"),
    spine=17,
    chest=7.6,
    shirt=Ink.RED,
    arm=Limb(5.6, 2.7, Ink.RED, Ink.RED, Ink.TAN, 3.6),
    leg=Limb(7, 3.2, Ink.WINE, Ink.WINE, Ink.NIGHT, 2),
)
ROBOT = Figure(
    size=SIZE,
    head=ROBOT_HEAD,
    eyes=((5, 5), (6, 5), (9, 5), (10, 5)),
    spine=13,
    chest=5.2,
    shirt=Ink.MINT,
    arm=Limb(5.2, 1.4, Ink.STEEL, Ink.STEEL, Ink.GOLD, 3),
    leg=Limb(7, 1.9, Ink.STEEL, Ink.MIST, Ink.ORANGE, 1.9),
    clothes=_paper_slot,
    eye_ink=Ink.CORAL,
)

STANCE = (-5, ANKLE), (5, ANKLE)
LUNGE = (-7, ANKLE), (7, ANKLE)
GUARD = Pose((0, 16), ((4, 22), (10, 26)), STANCE, 5)
RECOIL = Pose((-2, 16), ((3, 20), (7, 27)), ((-5, ANKLE), (5, 5)), -22, (-1, 0), Eyes.SHUT, 1)
LYING = Pose((3, 5), ((0, 3), (3, 9)), ((15, 3), (13, 4)), -88, (0, 2), Eyes.SHUT)

IDLE = [replace(GUARD.moved(0, -dip), sway=dip / 4) for dip in (0, 1, 2, 1)]
WALK = [
    replace(GUARD.moved(0, bob), feet=stride(index / 8, 6.5, 4), lean=9, sway=0.4 - bob / 2)
    for index, bob in enumerate((0, -1, 0, 1) * 2)
]
PUNCH = [
    Pose((-1, 15), ((-4, 24), (9, 26)), STANCE, -6),
    Pose((2, 15), ((12, 25), (8, 22)), LUNGE, 14, sway=0.6),
    Pose((4, 15), ((21, 25), (4, 21)), LUNGE, 24, sway=1.2),
    Pose((4, 15), ((19, 25), (5, 21)), LUNGE, 21, sway=0.6),
    Pose((1, 15), ((8, 23), (9, 25)), STANCE, 10),
]
KICK = [
    Pose((0, 16), ((1, 22), (8, 26)), ((-7, 7), (2, ANKLE)), 8),
    Pose((1, 17), ((-4, 22), (6, 28)), ((8, 12), (1, ANKLE)), -10, sway=0.4),
    Pose((4, 17), ((-9, 21), (5, 28)), ((21, 20), (0, ANKLE)), -28, sway=1.2),
    Pose((4, 17), ((-8, 21), (5, 28)), ((19, 19), (0, ANKLE)), -25, sway=0.6),
    Pose((1, 16), ((0, 22), (8, 26)), ((6, 8), (1, ANKLE)), -4),
]
UPPERCUT = [
    Pose((0, 12), ((-5, 14), (9, 22)), LUNGE, 16),
    Pose((3, 13), ((15, 19), (6, 20)), LUNGE, 22, sway=0.6),
    Pose((5, 17), ((19, 31), (1, 22)), LUNGE, 10, sway=1.2),
    Pose((6, 18), ((16, 39), (-1, 23)), ((-3, 6), (8, ANKLE)), -4, sway=1.2),
    Pose((3, 16), ((11, 30), (5, 24)), STANCE, 2),
]
FLYING_KICK = [
    Pose((0, 18), ((-4, 24), (7, 29)), ((8, 13), (-2, 9)), -8, sway=0.6),
    Pose((4, 17), ((-9, 23), (6, 27)), ((20, 11), (1, 10)), -26, sway=1.2),
]
WIND_UP = [
    Pose((-2, 15), ((-7, 24), (7, 26)), STANCE, -8),
    Pose((-3, 14), ((-12, 25), (6, 25)), LUNGE, -14),
    Pose((-4, 14), ((-14, 27), (5, 25)), LUNGE, -17),
]
CHEER = [
    Pose((0, 17 - dip), ((-9, 38 - 3 * dip), (10, 38 - 3 * dip)), STANCE, -3, sway=dip) for dip in (0, 1)
]
JUMP = [
    Pose((0, 18), ((-6, 22), (9, 34)), ((-4, 4), (5, 10)), 4, sway=-0.6),
    Pose((0, 18), ((3, 25), (11, 29)), ((-3, 10), (5, 11)), 12, sway=1.2),
]
HURT = [RECOIL, replace(RECOIL.moved(0, -1), lean=-12, sway=0.3)]
DEATH = [
    RECOIL,
    replace(RECOIL, hip=(0, 19), hands=((-1, 31), (5, 31)), feet=((6, 8), (11, 13)), lean=-42),
    replace(RECOIL, hip=(2, 14), hands=((-4, 26), (2, 24)), feet=((13, 12), (13, 19)), lean=-68),
    replace(LYING, feet=((14, 11), (11, 15))),
    replace(LYING.moved(0, 1), feet=((15, 6), (14, 9))),
    LYING,
]


def _clip(figure: Figure, poses: list[Pose], fps: float, *, loop: bool = False) -> Clip:
    return Clip([figure.draw(pose)[0].outlined() for pose in poses], fps, loop)


def _attack(figure: Figure, poses: list[Pose], fps: float, marker: str, *, hold: int = 0) -> Clip:
    """`marker` is on every pose but the last, the recovery. With `hold`, the last repeats instead."""
    frames = []
    for pose in poses:
        canvas, joints = figure.draw(pose)
        points = {marker: joints.hand if marker == "fist" else joints.foot}
        frames.append(Frame(canvas.outlined(), {} if not hold and pose is poses[-1] else points))
    frames[0].triggers["swing"] = marker
    return Clip(frames + frames[-1:] * hold, fps, loop=False)


def _own_clips(figure: Figure) -> dict[str, Clip]:
    if figure is HERO:
        return {"uppercut": _attack(figure, UPPERCUT, 14, "fist")}
    return {"wind_up": _clip(figure, WIND_UP, 7)}


def files() -> Files:
    made: Files = {}
    for name, figure in (("hero", HERO), ("manager", MANAGER), ("boss", BOSS), ("robot", ROBOT)):
        made |= sheet(
            name,
            "bottom_middle",
            idle=_clip(figure, IDLE, 6, loop=True),
            walk=_clip(figure, WALK, 12, loop=True),
            punch=_attack(figure, PUNCH, 20, "fist"),
            kick=_attack(figure, KICK, 12, "foot"),
            flying_kick=_attack(figure, FLYING_KICK, 16, "foot", hold=12),
            jump=_clip(figure, JUMP, 5),
            hurt=_clip(figure, HURT, 7),
            death=_clip(figure, DEATH, 10),
            cheer=_clip(figure, CHEER, 5, loop=True),
            **_own_clips(figure),
        )
    return made
