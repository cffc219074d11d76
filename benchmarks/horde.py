"""Chasers that keep apart and are shot at: the engine against Arcade.

The chasers follow a hero who walks in a circle. Guns round them keep one shot in the air for every ten
chasers. A shot strikes up to three, and is replaced when it is spent or too old. Nobody dies.
"""

import math

import numpy as np

from benchmarks.race import Race
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.workers import Side
from benchmarks.worlds import motions
from ecs_engine import System, World
from ecs_engine.components import Health, HitSphere, Lifetime, Separation, Sphere, Team, Transform, Velocity
from ecs_engine.systems import seek, standard_systems

RULES = {"radius": 6, "speed": 60, "shot_radius": 2, "shot_speed": 300, "shot_life": 3, "pierce": 2}
HEALTH = 1e6


def packed_radius(count: int) -> float:
    """That of a round horde whose members just touch."""
    return RULES["radius"] * math.sqrt(count / 0.9)


def describe(count: int) -> Scene:
    """Chasers as x and y; guns, which fire in turn, as x, y and velocity; the hero's place in each step."""
    random, size = np.random.default_rng(0), packed_radius(count)

    def points(distances: np.ndarray) -> np.ndarray:
        angles = random.uniform(0, math.tau, len(distances))
        return np.column_stack([np.cos(angles), np.sin(angles)]) * distances[:, None]

    distances, lap = random.uniform(size + 20, size + 300, count), np.linspace(0, math.tau, 1200, False)
    guns = points(distances)
    return {
        "chasers": points(2 * size * np.sqrt(random.random(count))).tolist(),
        "guns": np.column_stack([guns, -guns / distances[:, None] * RULES["shot_speed"]]).tolist(),
        "walk": (np.column_stack([np.cos(lap), np.sin(lap)]) * size / 5).tolist(),
        "shots": count // 10,
        "rules": RULES,
    }


def check(scene: Scene, steps: int, outcome: tuple[Numbers, int]) -> None:
    """The outcome is each chaser's x, y and wounds, and how many shots were fired."""
    start, end, fired = np.array(scene["chasers"]), np.array(outcome[0]), outcome[1]
    hero, places = scene["walk"][steps % len(scene["walk"])], end[:, :2]
    before, after = (np.hypot(*(points - hero).T).mean() for points in (start, places))
    closed_in = max(before - RULES["speed"] * steps * DT / 2, packed_radius(len(start)))
    assert len(end) == len(start) and after < closed_in, "the horde has not closed in"
    gaps = np.sort(np.linalg.norm(places[:, None] - places, axis=2), axis=1)[:, 1]
    assert np.percentile(gaps, 5) > 1.5 * RULES["radius"], "the chasers are not apart"
    ended, wounds, most = fired - scene["shots"], end[:, 2].sum(), RULES["pierce"] + 1
    assert ended > 0 and 0.8 * most * ended <= wounds <= most * fired, f"{fired} shots made {wounds} wounds"


class Game(System):
    def __init__(self, guns: Numbers, walk: Numbers, shots: int, rules: dict[str, float]) -> None:
        self.guns, self.walk, self.shots, self.rules, self.fired = np.array(guns), walk, shots, rules, 0

    def process(self, dt: float) -> None:
        world, rules = self.world, self.rules
        seek(world, Separation, self.walk[world.steps % len(self.walk)], rules["speed"])
        if count := self.shots - len(world.table(HitSphere)):
            x, y, vx, vy = self.guns.take(range(self.fired, self.fired + count), axis=0, mode="wrap").T
            sphere = HitSphere(rules["shot_radius"], pierce=rules["pierce"])
            world.spawn_many(count, Transform(x, y), Velocity(vx, vy), sphere, Lifetime(rules["shot_life"]))
            self.fired += count


def build(chasers: Numbers, game: Game) -> World:
    world, radius, (x, y) = World([game, *standard_systems()]), game.rules["radius"], np.array(chasers).T
    parts = Separation(radius), Sphere(radius), Health(HEALTH), Team("horde")
    world.spawn_many(len(chasers), Transform(x, y), Velocity(), *parts)
    return world


def engine(chasers: Numbers, guns: Numbers, walk: Numbers, shots: int, rules: dict[str, float]) -> Trial:
    world = build(chasers, game := Game(guns, walk, shots, rules))

    def outcome() -> tuple[Numbers, int]:
        with world.columns(Transform, Health) as (t, health):
            return np.column_stack([t.x, t.y, HEALTH - health.current]).tolist(), game.fired

    return Trial(world.step, outcome)


def chasing(chasers: Numbers, guns: Numbers, walk: Numbers, shots: int, rules: dict[str, float]) -> Trial:
    """The same game, with the outcome that `scale` reads."""
    world = build(chasers, Game(guns, walk, shots, rules))
    return Trial(world.step, lambda: motions(world)[: len(chasers)])


HORDE = Race(
    name="horde",
    title="{} chasers that keep apart, and a tenth as many shots",
    size=2000,
    describe=describe,
    engine=engine,
    peer_name="Arcade",
    peer=Side("benchmarks.peers.in_arcade:horde", "arcade"),
    check=check,
    must=20,
    goal=50,
    samples=600,
)
