"""The rules: what the fox collects, what hurts it, and how the game ends."""

from dataclasses import dataclass

from ecs_engine import Phase, System, World
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Camera,
    Controller,
    Health,
    Invulnerability,
    MapSensor,
    Pivot,
    PlayerInput,
    ScreenAnchor,
    Sprite,
    Text,
    Timer,
    Transform,
    Tween,
    Velocity,
)
from ecs_engine.demos.platformer.cave import DarknessSystem
from ecs_engine.demos.platformer.enemies import Enemy, defeat
from ecs_engine.demos.platformer.hero import HEARTS, FootworkSystem, Hero, HeroSystem, make_playable
from ecs_engine.demos.platformer.hook import ChainSystem, HookSystem, give_hook
from ecs_engine.demos.platformer.level import MAP, Checkpoint, Coin, Flag, Heart, Sign, scenery
from ecs_engine.demos.platformer.look import SPARKLES, SPLASH
from ecs_engine.demos.screens import GOLD, GameOver, label
from ecs_engine.events import Died, Hit, PlaySound, SensorEntered, SensorExited, TimerFired
from ecs_engine.systems import burst, overlapping, teleport

BOUNCE_SPEED = 270
LOOK_AHEAD = 36


@dataclass
class Cast:
    """A resource that names the entities of which there is only one."""

    hero: int
    rescue_timer: int
    ending_timer: int
    hearts: list[int]
    coins: int
    clock: int
    all_coins: int


def build(world: World) -> None:
    hero = scenery(world)
    make_playable(world, hero)
    give_hook(world, hero)
    world.add_system(DarknessSystem(hero, world.assets.tilemap(MAP).objects))
    corner = Pivot.TOP_LEFT
    world.spawn(Transform(13, -26), ScreenAnchor(corner), Sprite("platformer/coin.sheet.toml"))
    cast = Cast(
        hero,
        rescue_timer=world.spawn(Timer(0.6, repeat=False, active=False)),
        ending_timer=world.spawn(Timer(1.2, repeat=False, active=False)),
        hearts=[
            world.spawn(Transform(13.5 + 13 * index, -12), ScreenAnchor(corner), Sprite("ui/heart_full.png"))
            for index in range(HEARTS)
        ],
        coins=label(world, "", corner, 22, -20, color=GOLD),
        clock=label(world, "", Pivot.TOP_RIGHT, -8, -6),
        all_coins=sum(item.class_name == "coin" for item in world.assets.tilemap(MAP).objects),
    )
    world.add_resource(cast)
    for system in (HookSystem, HeroSystem, FootworkSystem, ChainSystem, TouchSystem, HarmSystem, HudSystem):
        world.add_system(system())


def clock(world: World) -> str:
    return f"{int(world.time) // 60}:{int(world.time) % 60:02}"


def stop_play(world: World, timer: int) -> None:
    """Take the controls away until the timer fires."""
    world.get(world.resource(Cast).hero, PlayerInput).enabled = False
    world.get(timer, Timer).active = True


class TouchSystem(System):
    """Reads the sensors that the hero enters: pickups, signs, checkpoints and the flag."""

    phase = Phase.LATE

    def process(self, dt: float) -> None:
        world, hero = self.world, self.world.resource(Cast).hero
        for entered in world.events(SensorEntered):
            if entered.entity == hero and world.get(hero, Health).current > 0:
                self.touch(hero, entered.sensor)
        for left in world.events(SensorExited):
            if world.try_get(left.sensor, Sign) is not None and left.entity == hero:
                world.add(left.sensor, Tween("Text.alpha", 0, 0.3))

    def touch(self, hero: int, thing: int) -> None:
        world = self.world
        fox, health = world.get(hero, Hero), world.get(hero, Health)
        if world.try_get(thing, Coin):
            fox.coins += 1
            self.celebrate(thing, "coin", 4)
            world.despawn(thing)
        elif world.try_get(thing, Heart) and health.current < health.maximum:
            health.current += 1
            self.celebrate(thing, "pickup", 8)
            world.despawn(thing)
        elif world.try_get(thing, Sign):
            world.add(thing, Tween("Text.alpha", 1, 0.15))
        elif world.try_get(thing, Checkpoint) and world.get(thing, Animator).clip == "off":
            place = world.get(thing, Transform)
            fox.home_x, fox.home_y = place.x, place.y
            world.get(thing, Animator).clip = "on"
            self.celebrate(thing, "score", 10, height=22)
        elif world.try_get(thing, Flag):
            self.celebrate(thing, "score", 40, height=36)
            stop_play(world, world.resource(Cast).ending_timer)

    def celebrate(self, thing: int, sound: str, sparkles: int, height: float = 0) -> None:
        place = self.world.get(thing, Transform)
        burst(self.world, SPARKLES, sparkles, (place.x, place.y + height))
        self.world.emit(PlaySound(f"sounds/{sound}.wav"))


class HarmSystem(System):
    """Turns enemies, spikes and water into `Hit`s, and answers hits and deaths. The engine does the sums."""

    def setup(self) -> None:
        self.world.on(Hit, self.flinch)
        self.world.on(Died, self.die)
        self.world.on(TimerFired, self.carry_on)

    def process(self, dt: float) -> None:
        world, hero = self.world, self.world.resource(Cast).hero
        if not world.get(hero, PlayerInput).enabled:
            return
        # Harm lasts as long as the touch does, so this asks on every step instead of waiting for an event.
        place, box = world.get(hero, Transform), world.get(hero, AABB)
        skin = AABB(box.width - 2, box.height - 2, offset=box.offset)
        for touch in overlapping(world, skin, (place.x, place.y), ignore=[hero], sensors=True):
            if world.try_get(touch.entity, Enemy):
                self.meet(hero, touch.entity)
            elif tiles := world.try_get(touch.entity, MapSensor):
                if tiles.name == "water":
                    self.sink(hero, touch.entity)
                else:
                    self.hurt(hero, touch.entity, -world.get(hero, Controller).facing)

    def meet(self, hero: int, enemy: int) -> None:
        world = self.world
        place, other = world.get(hero, Transform), world.get(enemy, Transform)
        if world.get(hero, Velocity).y < 0 and place.y > other.y - 2 and not world.get(hero, Body).grounded:
            world.emit(Hit(hero, enemy, 1, position=(place.x, place.y)))
            world.get(hero, Velocity).y = BOUNCE_SPEED
        else:
            self.hurt(hero, enemy, 1 if place.x > other.x else -1)

    def hurt(self, hero: int, cause: int, away: int) -> None:
        place = self.world.get(hero, Transform)
        if not self.world.get(hero, Invulnerability).remaining:
            self.world.emit(Hit(cause, hero, 1, position=(place.x, place.y + 14), push=(160 * away, 200)))

    def sink(self, hero: int, water: int) -> None:
        world, place = self.world, self.world.get(hero, Transform)
        burst(world, SPLASH, 30, (place.x, place.y))
        world.emit(Hit(water, hero, 1, position=(place.x, place.y)))
        stop_play(world, world.resource(Cast).rescue_timer)

    def flinch(self, hit: Hit) -> None:
        world = self.world
        ours = hit.target == world.resource(Cast).hero
        burst(world, SPARKLES, 6, hit.position[:2])
        world.emit(PlaySound("sounds/hurt.wav" if ours else "sounds/hit.wav"))
        for _, (camera,) in world.query(Camera):
            camera.shake = 4 if ours else 2

    def die(self, death: Died) -> None:
        cast = self.world.resource(Cast)
        if death.entity == cast.hero:
            stop_play(self.world, cast.ending_timer)
        else:
            defeat(self.world, death.entity)

    def carry_on(self, fired: TimerFired) -> None:
        world, cast = self.world, self.world.resource(Cast)
        fox, alive = world.get(cast.hero, Hero), world.get(cast.hero, Health).current > 0
        if fired.entity == cast.rescue_timer and alive:
            teleport(world, cast.hero, (fox.home_x, fox.home_y))
            world.add(cast.hero, Velocity())
            world.get(cast.hero, PlayerInput).enabled = True
            burst(world, SPARKLES, 12, (fox.home_x, fox.home_y + 14))
        elif fired.entity == cast.ending_timer:
            details = f"Coins {fox.coins} of {cast.all_coins}    Time {clock(world)}"
            world.emit(
                GameOver("You made it!" if alive else "Game over", details, won=alive, score=fox.coins)
            )


class HudSystem(System):
    """Shows the hearts, the coins and the time, and leans the camera the way that the hero faces."""

    phase = Phase.LATE

    def process(self, dt: float) -> None:
        world, cast = self.world, self.world.resource(Cast)
        health = world.get(cast.hero, Health).current
        for index, heart in enumerate(cast.hearts):
            world.get(heart, Sprite).sheet = "ui/heart_full.png" if index < health else "ui/heart_empty.png"
        world.get(cast.coins, Text).text = f"{world.get(cast.hero, Hero).coins} / {cast.all_coins}"
        world.get(cast.clock, Text).text = clock(world)
        for _, (camera,) in world.query(Camera):
            x, y = camera.offset[:2]
            camera.offset = x + (LOOK_AHEAD * world.get(cast.hero, Controller).facing - x) * 1.5 * dt, y
