"""The rules: find three things, carry each to the rocket, and fly away."""

from dataclasses import dataclass, field
from math import degrees

from ecs_engine import System, World, component
from ecs_engine.components import (
    Animator,
    Blend,
    Camera,
    ClickToWalk,
    Ease,
    Emitter,
    Gesture,
    Interactable,
    ParticleEffect,
    Pivot,
    Polar,
    RigPart,
    ScreenAnchor,
    Sprite,
    Text,
    Transform,
    Tween,
    Walker,
    WalkTo,
)
from ecs_engine.demos.planet.gardener import CARRIED, EFFECTS, PLANTS, SPEED, THINGS, Gardener
from ecs_engine.demos.planet.land import RADIUS, on_ground, spawn_land
from ecs_engine.demos.screens import GOLD, PAPER, GameOver, label
from ecs_engine.events import Footstep, GestureCue, GestureFinished, Interacted, PlaySound, TweenFinished
from ecs_engine.systems import burst, ground_distance, nearest_interactable, reparent, world_position

# Lengths are pixels, times are seconds and angles are degrees.

SUPPLIES = {"apple": 161, "battery": 318, "crystal": 222}
ROCKET_ANGLE = 59
ARMS_LENGTH, USE_RANGE = 11, 28
THING_HEIGHT = 4
CARRYING_ANGLE = 70

SPARKS = ParticleEffect(
    life=(0.3, 0.6), speed=(40, 90), drag=4, size=3, scale=(1, 0), colors=(PAPER, GOLD), layer=EFFECTS,
    blend=Blend.ADD,
)  # fmt: skip
GLINTS = ParticleEffect(
    life=(0.4, 0.7), speed=(15, 30), angle=(50, 130), area=(12, 6), size=2, scale=(1, 1, 0),
    colors=(PAPER, GOLD), layer=EFFECTS,
)  # fmt: skip
EXHAUST = ParticleEffect(
    "ui/particle_round.png", life=(0.5, 1.1), speed=(20, 70), angle=(200, 340), drag=2, scale=(1, 3),
    alpha=(1, 1, 0), colors=(GOLD, PAPER, (150, 140, 180)), layer=PLANTS,
)  # fmt: skip


# What the game knows, as plain data


@component
class Supply:
    name: str
    icon: int


@dataclass
class Cast:
    """A resource that names the entities of which there is only one, and lists what is in the rocket."""

    planet: int
    gardener: int
    camera: int
    rocket: int
    pointer: int
    hint: int
    clock: int
    packed: list[str] = field(default_factory=list)


# What is in the world


def bind_controls(world: World) -> None:
    world.input.bind("use", "key:e", "key:x", "pad:x")
    world.input.bind("put down", "mouse:right", "key:down", "key:s", "pad:b")


def build(world: World) -> None:
    bind_controls(world)
    planet, gardener, camera = spawn_land(world)
    world.add(gardener, ClickToWalk())
    rocket = world.spawn(
        *on_ground(world, planet, ROCKET_ANGLE, -3),
        Sprite("planet/rocket.sheet.toml", layer=PLANTS),
        Animator("parked"),
        Interactable(reach=20, margin=0),
    )
    for place, (name, angle) in enumerate(SUPPLIES.items()):
        picture = f"planet/{name}.png"
        corner = Transform(19 + 26 * place, -36, scale_x=2, scale_y=2)
        icon = world.spawn(corner, ScreenAnchor(Pivot.TOP_LEFT), Sprite(picture, alpha=0.4))
        lay_down(world, world.spawn(Supply(name, icon), Sprite(picture)), planet, angle)
    arrow = Sprite("planet/click.sheet.toml", layer=EFFECTS, visible=False)
    cast = Cast(
        planet,
        gardener,
        camera,
        rocket,
        pointer=world.spawn(*on_ground(world, planet, 0), arrow, Animator("pulse")),
        hint=label(world, "", Pivot.TOP_LEFT, 8, -6, color=GOLD),
        clock=label(world, "", Pivot.TOP_RIGHT, -8, -6),
    )
    world.add_resource(cast)
    for system in (ControlSystem(), ErrandSystem(), HudSystem()):
        world.add_system(system)


def lay_down(world: World, thing: int, planet: int, angle: float) -> None:
    for part in (*on_ground(world, planet, angle, THING_HEIGHT), Interactable(ARMS_LENGTH, margin=6)):
        world.add(thing, part)
    world.add(thing, Emitter(GLINTS, 9))
    world.get(thing, Sprite).layer = THINGS


# What happens


class ControlSystem(System):
    """Keys and the pad. The mouse needs no code: ClickToWalk sends the same WalkTo as the use button does."""

    def process(self, dt: float) -> None:
        world, keys = self.world, self.world.input
        for entity, (gardener, walker) in world.query(Gardener, Walker):
            # A click during a gesture is kept, and walked to afterwards.
            if world.try_get(entity, Gesture):
                walker.speed = walker.move = 0
                continue
            # Steering calls a walk off, but a direction still held from before the use button does not.
            steering = keys.pressed("left") or keys.pressed("right") or not world.try_get(entity, WalkTo)
            walker.speed, walker.move = SPEED, keys.axis("move_x") if steering else 0
            if not walker.grounded:
                continue
            if keys.pressed("jump"):
                walker.jump = True
                world.emit(PlaySound("sounds/jump.wav", volume=0.5))
            elif keys.pressed("use") and (near := nearest_interactable(world, entity, USE_RANGE)):
                walker.move = 0
                world.add(entity, WalkTo(target=near))
            elif keys.pressed("put down") and gardener.carrying:
                gardener.reaching_for = 0
                world.add(entity, Gesture("stoop"))


class ErrandSystem(System):
    """Arriving starts a gesture, and the gesture's cue is the moment at which a thing changes hands."""

    def process(self, dt: float) -> None:
        world, cast = self.world, self.world.resource(Cast)
        if any(finished.entity == cast.rocket for finished in world.events(TweenFinished)):
            world.emit(GameOver("Lift-off!", f"Packed and away in {clock_text(world.time)}", won=True))
        gardener = world.try_get(cast.gardener, Gardener)
        if not gardener:
            return
        if world.events(Footstep):
            world.emit(PlaySound("sounds/footstep.wav", volume=0.4))
        for cue in world.events(GestureCue):
            if cue.gesture == "stoop":
                self.swap(cast, gardener)
            else:
                self.pack(cast, gardener)
        if len(cast.packed) == len(SUPPLIES):
            self.leave(cast)
        elif not world.try_get(cast.gardener, Gesture):
            for met in world.events(Interacted):
                gardener.reaching_for = met.target
                at_rocket = "stow" if gardener.carrying else "wave"
                world.add(cast.gardener, Gesture(at_rocket if met.target == cast.rocket else "stoop"))

    def swap(self, cast: Cast, gardener: Gardener) -> None:
        """Put down what is in hand, if anything, and take what was reached for, if anything."""
        world = self.world
        if gardener.carrying:
            facing = world.get(cast.gardener, Transform).scale_x
            ahead = world.get(cast.gardener, Polar).angle - facing * degrees(ARMS_LENGTH / RADIUS)
            lay_down(world, gardener.carrying, cast.planet, ahead)
            world.emit(PlaySound("sounds/drop.wav"))
        if thing := gardener.reaching_for:
            for kind in (Polar, Interactable, Emitter):
                world.remove(thing, kind)
            world.get(thing, Sprite).layer = CARRIED
            reparent(world, thing, gardener.arm)
            for name, value in (("x", 3), ("y", -10), ("rotation", -CARRYING_ANGLE)):
                world.spawn(Tween(f"Transform.{name}", value, 0.15, target=thing))
            world.emit(PlaySound("sounds/pickup.wav"))
        self.hold(gardener, thing)

    def hold(self, gardener: Gardener, thing: int) -> None:
        arm = self.world.get(gardener.arm, RigPart)
        arm.rotation, arm.swing = (CARRYING_ANGLE, 0.15) if thing else (0, 1)
        gardener.carrying = thing

    def pack(self, cast: Cast, gardener: Gardener) -> None:
        world, supply = self.world, self.world.get(gardener.carrying, Supply)
        cast.packed.append(supply.name)
        world.get(supply.icon, Sprite).alpha = 1
        for name in ("Transform.scale_x", "Transform.scale_y"):
            world.spawn(Tween(name, 2, 0.4, Ease.OUT_BACK, start=3.5, target=supply.icon))
        burst(world, SPARKS, 18, world_position(world, gardener.carrying))
        world.emit(PlaySound("sounds/score.wav"))
        world.despawn(gardener.carrying)
        self.hold(gardener, 0)

    def leave(self, cast: Cast) -> None:
        """Wave goodbye, then board."""
        world = self.world
        for finished in world.events(GestureFinished):
            if finished.gesture == "stow":
                world.add(cast.gardener, Gesture("wave"))
                continue
            burst(world, SPARKS, 30, world_position(world, cast.gardener))
            world.despawn(cast.gardener)
            world.get(cast.rocket, Animator).clip = "fly"
            world.add(cast.rocket, Emitter(EXHAUST, 110))
            world.add(cast.rocket, Tween("Polar.distance", 480, 3, Ease.IN_QUAD))
            world.add(cast.camera, Tween("Transform.y", 190, 2.5, Ease.IN_OUT_SINE))
            world.get(cast.camera, Camera).shake = 3
            world.emit(PlaySound("sounds/hook.wav"))


class HudSystem(System):
    """Shows the time, what to do next, what the mouse is over, and where the gardener is going."""

    def process(self, dt: float) -> None:
        world, cast = self.world, self.world.resource(Cast)
        mouse, goal = world.try_get(cast.gardener, ClickToWalk), world.try_get(cast.gardener, WalkTo)
        hovered = mouse.hovered if mouse else 0
        for thing, (_, place) in world.query(Supply, Transform):
            place.scale_x = place.scale_y = 1.4 if thing == hovered else 1
        world.get(cast.clock, Text).text = clock_text(world.time)
        world.get(cast.hint, Text).text = self.hint(cast, hovered)
        world.get(cast.pointer, Sprite).visible = goal is not None and not goal.target
        if goal:
            pointer = world.get(cast.pointer, Polar)
            pointer.angle, pointer.distance = goal.angle, ground_distance(world, cast.planet, goal.angle)

    def hint(self, cast: Cast, hovered: int) -> str:
        world = self.world
        if len(cast.packed) == len(SUPPLIES):
            return "All aboard!"
        if supply := world.try_get(hovered, Supply):
            return f"Take the {supply.name}"
        if supply := world.try_get(world.get(cast.gardener, Gardener).carrying, Supply):
            return f"Carry the {supply.name} to the rocket"
        return "The rocket needs: " + ", ".join(name for name in SUPPLIES if name not in cast.packed)


def clock_text(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
