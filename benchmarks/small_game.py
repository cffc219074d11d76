"""How many Python-level calls a small game makes in one step and one OpenGL frame."""

import cProfile
import pstats
from collections import Counter
from pathlib import Path

from benchmarks.report import Row, Study, marked
from ecs_engine import Assets, Renderer, System, World, assets
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Camera,
    Controller,
    Gravity,
    HitSphere,
    Intent,
    Lifetime,
    Pivot,
    PlayerInput,
    ScreenAnchor,
    Sprite,
    Text,
    TileMap,
    Transform,
    Velocity,
)
from ecs_engine.systems import RenderSystem, standard_systems

PICKUPS, WARM_UP, FRAMES = 100, 120, 60
SHOT_SECONDS = 0.5
SHEET = "platformer/coin.sheet.toml"


class Rules(System):
    """Fires a shot from the hero and raises the score, in every step."""

    def __init__(self, hero: Transform, score: Text) -> None:
        self.hero, self.score = hero, score

    def process(self, dt: float) -> None:
        place = Transform(self.hero.x, self.hero.y + 8)
        self.world.spawn(place, Velocity(240), Sprite(SHEET), HitSphere(3), Lifetime(SHOT_SECONDS))
        self.score.text = f"Score {self.world.steps}"


def build(renderer: Renderer) -> World:
    """A map, a hero who runs to the right, a camera that follows, a score and animated pickups."""
    world = World([*standard_systems(), RenderSystem(renderer)], Assets(assets.FOLDER))
    world.spawn(TileMap("platformer/level.tmx"))
    place, score = Transform(40, 380), Text("")
    looks = Sprite("platformer/hero.sheet.toml"), Animator("walk")
    controls = Controller(20), Intent(), PlayerInput()
    hero = world.spawn(place, Velocity(), Gravity(), AABB(10, 20), Body(), *controls, *looks)
    world.spawn(Transform(), Camera(follow=hero))
    world.spawn(Transform(8, -6), ScreenAnchor(Pivot.TOP_LEFT), score)
    for number in range(PICKUPS):
        world.spawn(Transform(24 * number, 300), Sprite(SHEET), Animator("spin"), AABB(8, 8, sensor=True))
    world.add_system(Rules(place, score))
    world.input.press("right")
    return world


def profile() -> pstats.Stats:
    """Profile FRAMES frames, once as many shots expire as are fired."""
    with Renderer.offscreen(480, 270, backend="gl") as renderer:
        world, profiler = build(renderer), cProfile.Profile()
        for frame in range(WARM_UP + FRAMES):
            if frame == WARM_UP:
                profiler.enable()
            world.step()
            world.render(0.5)
        profiler.disable()
        assert abs(len(world.entities(HitSphere)) - SHOT_SECONDS * 60) <= 1, "the shots did not come and go"
        assert len(world.entities(Body)) == 1 and next(world.query(Body))[1][0].grounded, "the hero fell"
        assert renderer.pixels()[..., :3].any(axis=2).mean() > 0.05, "nothing was drawn"
    return pstats.Stats(profiler)


def calls_per_frame() -> int:
    return round(profile().total_calls / FRAMES)  # type: ignore[attr-defined]


MOST_CALLS = 2000


def rows(effort: float) -> list[Row]:
    calls = calls_per_frame()
    figure = marked(f"{calls:,}", holds=calls <= MOST_CALLS)
    return [("One step and one OpenGL frame", figure, f"{MOST_CALLS:,}")]


CALLS = Study("calls", ("A small game", "Function calls", "Must"), rows)


def calls_by_module() -> dict[str, float]:
    """Calls per frame. A call into a library is charged to the engine's modules that led to it."""
    stats = profile().stats  # type: ignore[attr-defined]
    root, found = Path(__file__).parents[1], Counter[str]()

    def charge(function: tuple[str, int, str], calls: float, seen: frozenset[object]) -> None:
        file = Path(function[0])
        callers = {caller: row[0] for caller, row in stats[function][4].items() if caller not in seen}
        if file.is_relative_to(root) and "site-packages" not in file.parts:
            found[file.relative_to(root).as_posix()] += calls  # type: ignore[assignment]
        else:
            for caller, count in callers.items():
                charge(caller, calls * count / sum(callers.values()), seen | {function})

    for function, row in stats.items():
        charge(function, row[1] / FRAMES, frozenset())
    return dict(found.most_common())


if __name__ == "__main__":
    modules = calls_by_module()
    print(*(f"{calls:7.1f} {module}" for module, calls in modules.items()), sep="\n")
    print(f"{sum(modules.values()):7.1f} in all")
