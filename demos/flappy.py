"""Pipit: flap between the pipes with one button."""

import math
from dataclasses import dataclass

from ecs_engine import App, System, World, component
from ecs_engine.components import (
    AABB,
    Animator,
    Backdrop,
    Body,
    Camera,
    Ease,
    Gravity,
    Lifetime,
    Parallax,
    Parent,
    ParticleEffect,
    Pivot,
    Sphere,
    Sprite,
    Text,
    Timer,
    Transform,
    Tween,
    Velocity,
)
from ecs_engine.demos.screens import GOLD, INK, Best, GameOver, Screens, label
from ecs_engine.events import Collision, PlaySound, SensorEntered, TimerFired
from ecs_engine.systems import burst

# Lengths are pixels and times are seconds. The bird flies to the right, and the camera follows it.

GROUND, TOP = 26, 270
FLY_SPEED, FLAP_SPEED, FALL = 110, 235, -760
GATE_INTERVAL = 1.4
WIDEST_GAP, NARROWEST_GAP = 96, 70
SKY, TOWN, PIPES, EARTH, ACTORS = range(5)

FEATHERS = ParticleEffect(
    "flappy/feather.png",
    life=(0.6, 1.2),
    speed=(40, 170),
    gravity=(0, -140),
    drag=3,
    rotation=(0, 360),
    spin=(-300, 300),
    alpha=(1, 1, 0),
    layer=ACTORS,
)
PUFFS = ParticleEffect(
    "ui/particle_round.png", life=(0.25, 0.45), speed=(20, 60), angle=(200, 280), scale=(1, 0.2), layer=EARTH
)
SPARKS = ParticleEffect(
    life=(0.3, 0.6),
    speed=(60, 140),
    drag=4,
    size=4,
    scale=(1, 0.8, 0),
    colors=((255, 255, 255), GOLD),
    layer=EARTH,
)


# What the game knows, as plain data


@component
class Bird:
    flying: bool = False
    crashed: bool = False
    score: int = 0


@component
class Gate:
    """The opening between two pipes."""


@dataclass
class Cast:
    """A resource that names the entities of which there is only one."""

    bird: int
    camera: int
    gate_timer: int
    ending_timer: int
    hint: int
    score: int
    best: int


# What is in the world


def scenery(world: World) -> tuple[int, int]:
    """Spawn the town and a bird that hovers through it. Return the bird and the camera."""
    for picture, layer, y, rate in (
        ("sky", SKY, 0, 0.03),
        ("skyline", TOWN, -6, 0.3),
        ("ground", EARTH, -6, 1),
    ):
        sprite = Sprite(f"flappy/{picture}.png", pivot=Pivot.BOTTOM_LEFT, layer=layer)
        world.spawn(Transform(-220, y), sprite, Backdrop(), Parallax(x=rate))
    bird = world.spawn(
        Transform(0, 145),
        Velocity(x=FLY_SPEED),
        Sprite("flappy/bird.sheet.toml", layer=ACTORS),
        Animator("flap"),
        Tween("Transform.y", 155, 0.5, Ease.IN_OUT_SINE, yoyo=True, times=0),
    )
    camera = world.spawn(
        Transform(), Camera(follow=bird, offset=(110, 0), bounds=(-math.inf, 0, math.inf, TOP))
    )
    return bird, camera


def bind_controls(world: World) -> None:
    world.input.bind("flap", "key:space", "key:up", "key:w", "mouse:left", "pad:a")


def build(world: World) -> None:
    bind_controls(world)
    bird, camera = scenery(world)
    for part in (Bird(), Sphere(7), Body()):
        world.add(bird, part)
    world.spawn(Transform(0, GROUND - TOP / 2 - 50), Parent(camera), AABB(1000, 100))
    cast = Cast(
        bird,
        camera,
        gate_timer=world.spawn(Timer(GATE_INTERVAL, active=False)),
        ending_timer=world.spawn(Timer(1, repeat=False, active=False)),
        hint=label(world, "Flap to start", Pivot.CENTER, 0, 16, size=20),
        score=label(world, "0", Pivot.TOP_MIDDLE, 0, -6, size=30),
        best=label(world, f"★ Best {world.resource(Best).score}", Pivot.TOP_RIGHT, -8, -6, color=GOLD),
    )
    world.add_resource(cast)
    world.add_system(FlapSystem())
    world.add_system(RulesSystem())


def spawn_gate(world: World, x: float, score: int) -> None:
    """A sensor that scores, with a pipe above and a pipe below as its children."""
    gap = max(WIDEST_GAP - score, NARROWEST_GAP)
    y = int(world.random.integers(GROUND + 70, TOP - 70))
    gate = world.spawn(Transform(x, y), Gate(), AABB(2, gap, sensor=True), Lifetime(8))
    for side in (1, -1):
        pipe = Transform(y=side * (gap / 2 + 160), scale_y=20)
        world.spawn(pipe, Parent(gate), Sprite("flappy/pipe.png", layer=PIPES), AABB(32, 320))
        cap = Sprite("flappy/pipe_cap.png", flip_y=side > 0, layer=PIPES)
        world.spawn(Transform(y=side * (gap / 2 + 7)), Parent(gate), cap, AABB(38, 14))


# What happens


class FlapSystem(System):
    """Turns the button into lift, and tilts the bird along its path."""

    def process(self, dt: float) -> None:
        world = self.world
        for entity, (bird, place, velocity) in world.query(Bird, Transform, Velocity):
            if world.input.pressed("flap") and not bird.crashed and place.y < TOP:
                if not bird.flying:
                    self.take_off(entity)
                velocity.y = FLAP_SPEED
                world.emit(PlaySound("sounds/flap.wav"))
                burst(world, PUFFS, 5, (place.x - 6, place.y - 4))
            tilt = min(max(velocity.y * 0.14, -80), 25)
            place.rotation += (tilt - place.rotation) * 14 * dt

    def take_off(self, entity: int) -> None:
        world, cast = self.world, self.world.resource(Cast)
        world.get(entity, Bird).flying = True
        world.remove(entity, Tween)
        world.add(entity, Gravity(y=FALL, max_fall=420))
        world.add(cast.hint, Tween("Text.alpha", 0, 0.2))
        world.get(cast.gate_timer, Timer).active = True
        spawn_gate(world, round(world.get(entity, Transform).x) + 390, 0)


class RulesSystem(System):
    """Reads what physics and the timers report: gates appear, points are scored, and the round ends."""

    def process(self, dt: float) -> None:
        world, cast = self.world, self.world.resource(Cast)
        bird, place = world.get(cast.bird, Bird), world.get(cast.bird, Transform)
        for fired in world.events(TimerFired):
            if fired.entity == cast.gate_timer:
                spawn_gate(world, round(place.x) + 390, bird.score)
            elif fired.entity == cast.ending_timer:
                self.end_round(bird.score)
        if bird.crashed:
            return
        if any(entered.entity == cast.bird for entered in world.events(SensorEntered)):
            self.score(cast, bird, place)
        if any(collision.entity == cast.bird for collision in world.events(Collision)):
            self.crash(cast, bird, place)

    def score(self, cast: Cast, bird: Bird, place: Transform) -> None:
        world = self.world
        bird.score += 1
        world.get(cast.score, Text).text = str(bird.score)
        world.get(cast.best, Text).text = f"★ Best {max(bird.score, world.resource(Best).score)}"
        for field in ("Transform.scale_x", "Transform.scale_y"):
            world.spawn(Tween(field, 1, 0.3, Ease.OUT_BACK, start=1.5, target=cast.score))
        popup = Text("+1", color=GOLD, outline=INK, layer=ACTORS)
        world.spawn(Transform(place.x, place.y + 16), Velocity(70, 30), popup, Lifetime(0.5))
        burst(world, SPARKS, 16, (place.x, place.y))
        world.emit(PlaySound("sounds/score.wav"))

    def crash(self, cast: Cast, bird: Bird, place: Transform) -> None:
        world = self.world
        bird.crashed = True
        world.add(cast.bird, Velocity(y=140))
        world.get(cast.bird, Animator).clip = "hurt"
        world.get(cast.camera, Camera).shake = 5
        world.get(cast.gate_timer, Timer).active = False
        world.get(cast.ending_timer, Timer).active = True
        burst(world, FEATHERS, 18, (place.x, place.y))
        world.emit(PlaySound("sounds/hit.wav"))

    def end_round(self, score: int) -> None:
        best = self.world.resource(Best).score
        heading = "New best!" if score > best else "Game over"
        self.world.emit(
            GameOver(heading, f"Score {score}    Best {max(score, best)}", won=score > best, score=score)
        )


def bot(world: World, until: int = 20) -> None:
    """Flap whenever the bird sinks below the next opening, and give up at a score."""
    for _, (bird, place, velocity) in world.query(Bird, Transform, Velocity):
        ahead = (gate.y for _, (_, gate) in world.query(Gate, Transform) if gate.x > place.x - 28)
        sinking = place.y < next(ahead, 150) - 16 and velocity.y < 120
        if bird.score < until and (sinking or not bird.flying):
            world.input.tap("flap")


def make_app() -> App:
    screens = Screens(
        build=build,
        scenery=scenery,
        logo="ui/logo_flappy.png",
        music="sounds/music_flappy.wav",
        controls="Flap: Space, click or A      Pause: Esc or Start",
        actions={"flap": "Flap"},
        bind=bind_controls,
    )
    return App(screens.title(), title="Pipit", user_folder="ecs-engine/Pipit")


if __name__ == "__main__":
    make_app().run()
