"""The player: how she walks, dashes and is hurt."""

from dataclasses import dataclass, field

from ecs_engine import System, World
from ecs_engine.components import (
    Animator,
    Bar,
    Body,
    Camera,
    Controller,
    Health,
    Intent,
    Invulnerability,
    Light,
    Parent,
    ParticleEffect,
    PlayerInput,
    Separation,
    Sphere,
    Sprite,
    Team,
    Transform,
    Tween,
    Velocity,
    YSort,
)
from ecs_engine.demos.horde.graveyard import AIR, BODIES, SPELLS, WALLS, spawn_camera
from ecs_engine.demos.screens import GOLD
from ecs_engine.events import PlaySound
from ecs_engine.systems import burst, world_position

SPEED, HEALTH = 72, 100
DASH_SPEED, DASH_TIME, DASH_REST = 290, 0.2, 2
ON_FOOT = 1  # the Separation layer of all that walks

TRAIL = ParticleEffect(
    life=(0.2, 0.5), speed=12, area=(8, 14), size=2, colors=((255, 241, 184), (212, 64, 76)), layer=SPELLS
)
BLOOD = ParticleEffect(
    life=(0.2, 0.4), speed=(40, 110), drag=5, size=2, colors=((212, 64, 76),), layer=SPELLS
)


@dataclass
class Vigil:
    """A resource: the witch, the hour, and all that she has earned tonight."""

    witch: int
    camera: int
    dash_bar: int
    ranks: dict[str, int] = field(default_factory=lambda: {"sparks": 1})
    """How often each upgrade has been taken."""
    time: float = 0
    """Seconds since nightfall."""
    level: int = 1
    experience: int = 0
    kills: int = 0
    since_dash: float = DASH_REST
    over: bool = False
    won: bool = False

    def rank(self, upgrade: str) -> int:
        return self.ranks.get(upgrade, 0)


def bind_controls(world: World) -> None:
    world.input.bind("dash", "key:space", "key:left_shift", "mouse:right", "pad:a", "pad:right_trigger")
    stick = (f"pad:right_stick_{side}" for side in ("left", "right", "up", "down"))
    world.input.bind("aim", "mouse:left", *stick)


def spawn_witch(world: World, x: float, y: float) -> None:
    witch = world.spawn(
        *(Transform(x, y), Velocity(), Sphere(4, layer=BODIES, mask=WALLS), Body(), Separation(6)),
        *(Controller(SPEED, acceleration=3000, deceleration=3000), Intent(), PlayerInput(aims=True)),
        *(Sprite("horde/witch.sheet.toml", layer=AIR), Animator("idle"), YSort()),
        *(Team("living"), Health(HEALTH), Invulnerability(0.6)),
        Bar(18, 4, color=(212, 64, 76), offset=(0, -10), layer=SPELLS),
        Light(150, (255, 190, 105), intensity=1.35, blocked_by=WALLS),
    )
    dash_bar = world.spawn(Transform(y=-13), Parent(witch), Bar(18, 3, color=GOLD, layer=SPELLS))
    world.add_resource(Vigil(witch, spawn_camera(world, follow=witch), dash_bar))


def shake(world: World, pixels: float) -> None:
    camera = world.get(world.resource(Vigil).camera, Camera)
    camera.shake = max(camera.shake, pixels)


def flinch(world: World) -> None:
    witch = world.resource(Vigil).witch
    world.add(witch, Tween("Sprite.flash", 0, 0.25, start=1))
    burst(world, BLOOD, 14, world_position(world, witch))
    world.emit(PlaySound("sounds/hurt.wav", vary_pitch=0.1))
    shake(world, 4)


class WitchSystem(System):
    """Dashes, and shows what she is doing. A dash passes through the crowd unhurt."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        witch = vigil.witch
        intent, health = world.get(witch, Intent), world.get(witch, Health)
        walking = bool(intent.x or intent.y)
        vigil.since_dash += dt
        if world.input.pressed("dash") and walking and vigil.since_dash >= DASH_REST:
            vigil.since_dash = 0
            world.get(witch, Invulnerability).remaining = 2 * DASH_TIME
            world.emit(PlaySound("sounds/swing.wav"))
        if dashing := vigil.since_dash < DASH_TIME:
            burst(world, TRAIL, 4, world_position(world, witch))
        controller = world.get(witch, Controller)
        controller.speed = DASH_SPEED if dashing else SPEED + 9 * vigil.rank("boots")
        world.get(witch, Separation).layer = 0 if dashing else ON_FOOT
        world.get(witch, Sprite).flip_x = controller.facing < 0
        world.get(witch, Animator).clip = "walk" if walking else "idle"
        world.get(witch, Bar).value = max(health.current, 0) / health.maximum
        rest = world.get(vigil.dash_bar, Bar)
        rest.value, rest.visible = min(vigil.since_dash / DASH_REST, 1), vigil.since_dash < DASH_REST
