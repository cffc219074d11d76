"""The rules: waves, pickups, the score, winning and losing."""

from dataclasses import dataclass

from ecs_engine import Screen, System, World, component
from ecs_engine.components import (
    Animator,
    Bar,
    Camera,
    Ease,
    Health,
    Lifetime,
    NavBody,
    PathFollower,
    Pivot,
    ScreenAnchor,
    Shadow,
    Sphere,
    Sprite,
    Text,
    Timer,
    Transform,
    Tween,
    Velocity,
)
from ecs_engine.demos.brawler.enemies import BOSS, KINDS, MANAGER, ROBOT, Enemy, EnemySystem, spawn_enemy
from ecs_engine.demos.brawler.fighters import FighterSystem, play
from ecs_engine.demos.brawler.hero import Hero, HeroSystem, spawn_hero
from ecs_engine.demos.brawler.office import FURNITURE_LAYER, Point, build_office
from ecs_engine.demos.screens import GOLD, INK, Best, GameOver, label
from ecs_engine.events import Died, PlaySound, SensorEntered, TimerFired
from ecs_engine.systems import ray_cast

WAVES = (
    ("The stand-up", (ROBOT, ROBOT, ROBOT)),
    ("Paper jam", (ROBOT, MANAGER, ROBOT, ROBOT)),
    ("Performance review", (MANAGER, ROBOT, MANAGER, ROBOT, ROBOT)),
    ("The boss wants a word", (ROBOT, ROBOT, BOSS, MANAGER)),
)
LIFT_INTERVAL, BREATHER = 1.2, 4
"""Seconds between two enemies of a wave, and between two waves."""
START = (260, 112, 0)
COFFEE_SPOTS = ((520, 90, 0), (520, 180, 32), (48, 130, 0))
HEALING = {"coffee": 30, "doughnut": 12}
GREEN = (165, 216, 94)


@component
class Pickup:
    healing: float


@dataclass
class Shift:
    """A resource: how far the evening has got, and the entities of which there is only one."""

    hero: int
    lifts: list[int]
    lift_timer: int
    ending_timer: int
    health_bar: int
    wave_label: int
    score_label: int
    combo_label: int
    wave: int = 0
    arrived: int = 0
    score: int = 0


# What is in the world


def spawn_camera(world: World, follow: int = 0) -> int:
    world.resource(Screen).background = INK
    camera = Camera(
        yaw=-12,
        pitch=30,
        follow=follow,
        offset=(0, 0, 24),
        smoothing=0.2,
        dead_zone=(40, 20),
        pixel_snap=True,
        bounds=(190, 110, 460, 185),
    )
    return world.spawn(Transform(320, 150, 24), camera)


def scenery(world: World) -> None:
    """The title's picture: a stand-off."""
    build_office(world)
    spawn_camera(world)
    for name, x, y in (("hero", 200, 124), ("manager", 430, 100), ("robot", 490, 100), ("boss", 510, 180)):
        sprite = Sprite(f"brawler/{name}.sheet.toml", flip_x=name != "hero", face_camera=True)
        world.spawn(Transform(x, y, 32 if name == "boss" else 0), sprite, Animator("idle"), Shadow(11))


def build(world: World) -> None:
    lifts = build_office(world)
    hero = spawn_hero(world, START)
    spawn_camera(world, follow=hero)
    label(world, "♥", Pivot.TOP_LEFT, 6, -3, size=20, color=(212, 64, 76))
    shift = Shift(
        hero,
        lifts,
        lift_timer=world.spawn(Timer(LIFT_INTERVAL)),
        ending_timer=world.spawn(Timer(2, repeat=False, active=False)),
        health_bar=world.spawn(Transform(26, -10), ScreenAnchor(Pivot.TOP_LEFT), Bar(110, 10, color=GREEN)),
        wave_label=label(world, "", Pivot.BOTTOM_LEFT, 8, 5),
        score_label=label(world, "", Pivot.TOP_RIGHT, -8, -3, size=20),
        combo_label=label(world, "", Pivot.BOTTOM_RIGHT, -8, 4, size=20, color=GOLD),
    )
    world.add_resource(shift)
    for system in (EnemySystem(), FighterSystem(), HeroSystem(), WaveSystem(), RewardSystem(), HudSystem()):
        world.add_system(system)
    announce(world, shift.wave)


def spawn_pickup(world: World, name: str, point: Point) -> int:
    return world.spawn(
        Pickup(HEALING[name]),
        Transform(*point),
        Sphere(10, offset=(0, 0, 8), sensor=True),
        Sprite(f"brawler/{name}.sheet.toml", face_camera=True),
        Animator("float"),
        Shadow(6),
    )


def announce(world: World, wave: int) -> None:
    words = label(world, WAVES[wave][0], Pivot.CENTER, 0, 60, size=30, color=GOLD)
    world.add(words, Lifetime(2.2))
    world.spawn(Tween("Transform.x", 0, 0.5, Ease.OUT_BACK, start=-480, target=words))
    world.spawn(Tween("Transform.x", 480, 0.4, Ease.IN_BACK, delay=1.8, target=words))


def pop_up(world: World, entity: int, words: str, color: tuple[int, ...]) -> None:
    place, text = world.get(entity, Transform), Text(words, color=color, outline=INK)
    world.spawn(Transform(place.x, place.y, place.z + 52), Velocity(z=30), text, Lifetime(0.8))


# What happens


class WaveSystem(System):
    """Sends each wave up in the lifts, one enemy to a tick of the timer, and ends the round."""

    def process(self, dt: float) -> None:
        world, shift = self.world, self.world.resource(Shift)
        if any(death.entity == shift.hero for death in world.events(Died)):
            self.finish(shift)
        for fired in world.events(TimerFired):
            if fired.entity == shift.ending_timer:
                self.show_ending(shift)
            elif fired.entity == shift.lift_timer and world.get(shift.hero, Health).current > 0:
                self.advance(shift)

    def advance(self, shift: Shift) -> None:
        if shift.arrived < len(WAVES[shift.wave][1]):
            self.open_lift(shift)
        elif len(self.world.entities(Enemy)):
            return
        elif shift.wave + 1 < len(WAVES):
            spawn_pickup(self.world, "coffee", COFFEE_SPOTS[shift.wave])
            shift.wave, shift.arrived = shift.wave + 1, 0
            self.world.get(shift.lift_timer, Timer).interval = BREATHER
            announce(self.world, shift.wave)
        else:
            self.world.get(shift.hero, Animator).clip = "cheer"
            self.finish(shift)

    def open_lift(self, shift: Shift) -> None:
        world, lift = self.world, shift.lifts[shift.arrived % len(shift.lifts)]
        place = world.get(lift, Transform)
        play(world.get(lift, Animator), "open")
        point = place.x + world.random.uniform(-6, 6), place.y - 8, place.z
        enemy = spawn_enemy(world, WAVES[shift.wave][1][shift.arrived], point)
        world.add(enemy, Tween("Sprite.alpha", 1, 0.25, start=0))
        world.get(shift.lift_timer, Timer).interval = LIFT_INTERVAL
        shift.arrived += 1

    def finish(self, shift: Shift) -> None:
        self.world.get(shift.lift_timer, Timer).active = False
        self.world.get(shift.ending_timer, Timer).active = True

    def show_ending(self, shift: Shift) -> None:
        won = self.world.get(shift.hero, Health).current > 0
        details = f"Score {shift.score}    Best {max(shift.score, self.world.resource(Best).score)}"
        self.world.emit(
            GameOver("Home time!" if won else "You're fired", details, won=won, score=shift.score)
        )


class RewardSystem(System):
    """Clears away beaten enemies for points, and heals the hero with what the sensors report."""

    def process(self, dt: float) -> None:
        world, shift = self.world, self.world.resource(Shift)
        for death in world.events(Died):
            if death.entity != shift.hero:
                self.dismiss(shift, death.entity)
        for entered in world.events(SensorEntered):
            if entered.entity == shift.hero and world.get(shift.hero, Health).current > 0:
                self.collect(shift, entered.sensor)

    def dismiss(self, shift: Shift, entity: int) -> None:
        world = self.world
        kind, place = KINDS[world.get(entity, Enemy).kind], world.get(entity, Transform)
        shift.score += kind.points
        pop_up(world, entity, str(kind.points), GOLD)
        if kind.drops:
            floor = place.x, place.y, world.get(entity, NavBody).floor
            desk = ray_cast(world, (place.x, place.y, place.z + 8), floor, mask=FURNITURE_LAYER)
            spawn_pickup(world, kind.drops, (place.x, place.y, desk.point[2]) if desk else floor)
        world.get(entity, PathFollower).goal = None
        for part in (Enemy, Bar):
            world.remove(entity, part)
        world.add(entity, Tween("Sprite.alpha", 0, 0.4, delay=1.2))
        world.add(entity, Lifetime(1.6))

    def collect(self, shift: Shift, pickup: int) -> None:
        world, health = self.world, self.world.get(shift.hero, Health)
        healing = world.get(pickup, Pickup).healing
        health.current = min(health.current + healing, health.maximum)
        pop_up(world, shift.hero, f"+{healing:.0f} ♥", GREEN)
        world.despawn(pickup)
        world.emit(PlaySound("sounds/pickup.wav"))


class HudSystem(System):
    def process(self, dt: float) -> None:
        world, shift = self.world, self.world.resource(Shift)
        with world.columns(Health, Bar) as (health, bar):
            bar.value[:] = health.current / health.maximum
        life, combo = world.get(shift.hero, Health), world.get(shift.hero, Hero).combo
        left = len(WAVES[shift.wave][1]) - shift.arrived + len(world.entities(Enemy))
        world.get(shift.health_bar, Bar).value = life.current / life.maximum
        world.get(shift.wave_label, Text).text = f"Wave {shift.wave + 1} of {len(WAVES)}   {'●' * left}"
        world.get(shift.score_label, Text).text = str(shift.score)
        world.get(shift.combo_label, Text).text = f"{combo} hits!" if combo > 1 else ""
