"""The worlds that the stored saves and replays come from."""

from importlib import import_module
from pathlib import Path

from ecs_engine import App, Assets, NavMesh, assets
from ecs_engine import components as c
from ecs_engine.systems import burst, define_gesture, register_object, standard_systems
from ecs_engine.testing import Sandbox

ART = Path(__file__).parent / "art"
SHEET = "fighter.sheet.toml"
DEMOS = {"platformer": 2, "flappy": 2, "brawler": 3, "planet": 2}
"""The dimensions of each."""


def world_for(scene):
    """A world with all that a save of the scene leaves out: systems, assets, bindings and gestures."""
    if scene in DEMOS:
        world = Sandbox(standard_systems(), Assets(assets.FOLDER), DEMOS[scene])
        import_module(f"ecs_engine.demos.{scene}").build(world)
        return world
    systems = [] if scene.startswith("fields") else standard_systems()
    world = Sandbox(systems, Assets(ART), 3 if scene.endswith("3d") else 2, seed=5)
    define_gesture(world, "wave", lambda t: {"left_arm": c.Pose(t, 2 * t, 90 * t)}, 1, cues={"top": 0.5})
    define_gesture(world, "nod", lambda t: {"head": c.Pose(0, -t, 20 * t)}, 0.5, fade=0.2)
    register_object(world, "beetle", _spawn_beetle)
    return world


def app_for(scene):
    if scene in DEMOS:
        return import_module(f"ecs_engine.demos.{scene}").make_app()
    world = world_for(scene)
    BUILDERS[scene](world)
    return App(world)


def _spawn_beetle(world, item):
    body = c.Body(c.Response.REVERSE)
    world.spawn(c.Transform(item.x, item.y), c.Velocity(70), c.Gravity(), c.AABB(8, 8), body)


def _character(world, x, y, *more, **moves):
    body = c.Transform(x, y), c.Velocity(), c.Gravity(max_fall=400), c.AABB(10, 20), c.Body()
    return world.spawn(*body, c.Controller(**moves), *more)


def _fighters(world, place, gravity, shape):
    """One who punches for ever, and two who take it. `place(x)` gives a Transform on the ground."""
    boxer = world.spawn(
        place(0),
        c.Sprite(SHEET, flip_x=True),
        c.Animator("punch"),
        c.Team("red"),
        c.HitStop(0.1),
        c.Markers(),
    )
    fist = c.HitSphere(9, 2, marker="hand", clip="punch", frames=(1, 2), knockback=40, lift=60)
    world.spawn(c.Transform(), c.Parent(boxer), fist)
    world.spawn(c.Transform(), c.Sprite(SHEET), c.Attached(boxer, "hand", (2, 3), angle=15))
    body = c.Velocity(), gravity, shape, c.Body(), c.Sprite(SHEET), c.Animator("idle"), c.Team("blue")
    world.spawn(place(-14), *body, c.Health(9), c.Knockback(200), c.HitStop(0.12), c.Invulnerability(0.3))
    world.spawn(place(-8), c.Sphere(9, sensor=True), c.Health(3))


def side_view(world):
    """Characters who jump, climb, ride, slide, crouch and drop, and a fight."""
    world.spawn(c.Transform(0, -10), c.AABB(2000, 20))
    _character(world, 0, 10, c.Intent(), c.PlayerInput())
    world.spawn(c.Transform(30, 30), c.AABB(50, 60, sensor=True))
    world.spawn(c.Transform(90, 0), c.Polygon([(0, 0), (60, 0), (60, 25)]))
    world.spawn(c.Transform(-100, 60), c.AABB(16, 120, ladder=True))
    _character(world, -98, 10, c.Intent(y=1))
    world.spawn(c.Transform(-200, 20), c.Velocity(10, 15), c.AABB(40, 6), c.Body(kinematic=True))
    _character(world, -200, 33, c.Intent())
    world.spawn(c.Transform(-300, 100), c.AABB(10, 200))
    _character(world, -289, 150, c.Intent(x=-1), wall_slide_speed=30, wall_jump_speed=100)
    _character(world, -400, 10, c.Intent(x=-1, crouch=True), crouch_height=12)
    world.spawn(c.Transform(-600, 40), c.AABB(40, 4, one_way=True))
    _character(world, -600, 52, c.Intent())
    world.spawn(c.Transform(-700, 30), c.Velocity(0, -40), c.AABB(40, 10), c.Body(kinematic=True))
    world.spawn(c.Transform(-700, 8), c.Velocity(), c.Gravity(), c.Capsule(4, 8), c.Body())
    ball = c.Body(c.Response.BOUNCE, 0.8, mass=2)
    world.spawn(c.Transform(300, 40), c.Velocity(-30), c.Gravity(), c.Sphere(5), ball)
    world.spawn(c.Transform(400, 14), c.AABB(40, 8))
    box = c.AABB(8, 6, offset=(0, 3)), c.MarkerBox("body"), c.Body(), c.Velocity(), c.Gravity()
    world.spawn(c.Transform(400, 0), c.Sprite(SHEET), c.Animator("idle"), *box)
    _fighters(world, lambda x: c.Transform(600 + x, 0), c.Gravity(), c.AABB(8, 16, offset=(0, 8)))


def arena_3d(world):
    """Walkers on a navigation mesh with a ramp and a hole, and a fight."""
    flat = [(0, 0, 0), (200, 0, 0), (200, 100, 0), (0, 100, 0)]
    ramp = [(200, 0, 0), (300, 0, 30), (300, 100, 30), (200, 100, 0)]
    mesh = NavMesh.from_polygons(flat, ramp).without([(60, 20), (90, 20), (90, 80), (60, 80)])
    world.add_resource(mesh.without([(150, 30), (170, 30), (170, 70), (150, 70)], paths_only=True))
    walker = c.Velocity(), c.Gravity(0, 0, -900), c.Capsule(4, 8, offset=(0, 0, 8)), c.Body(), c.NavBody()
    leader = world.spawn(c.Transform(40, 50), *walker, c.PathFollower(150, (280, 40, 24)))
    world.spawn(c.Transform(10, 10), *walker, c.PathFollower(90, leader, stop_distance=12))
    world.spawn(c.Transform(250, 80, 15), *walker, c.PathFollower(60, (240, 70, 12)))
    world.spawn(c.Transform(120, 10), *walker, c.Controller(), c.Intent(), c.PlayerInput())
    world.spawn(c.Transform(0, 200, -5), c.AABB(200, 40, 10))
    shape = c.AABB(8, 8, 16, offset=(0, 0, 8))
    _fighters(world, lambda x: c.Transform(x, 200), c.Gravity(0, 0, -900), shape)
    world.spawn(c.Transform(), c.Camera(follow=leader, smoothing=0.2, yaw=20, pitch=40))


def maze(world):
    """A path with more corners than a follower remembers."""
    rows = [
        [row % 2 == 0 or column == (4 if row % 4 == 1 else 0) for column in range(5)] for row in range(21)
    ]
    world.add_resource(NavMesh.from_grid(rows, 16))
    world.spawn(c.Transform(40, 8), c.Velocity(), c.NavBody(3), c.PathFollower(600, (40, 328)))


def garden(world):
    """A rig on a planet, tweens, timers, a menu and a map."""
    planet = world.spawn(c.Transform(240, 100), c.Planet(80, (0, 4, 9, 2, 0, 5)))
    bush = world.spawn(c.Parent(planet), c.Polar(60, 86), c.Interactable())
    walker = c.Parent(planet), c.Polar(100, 88), c.Walker(70), c.WalkCycle(bob=1, leg_length=8)
    rig = world.spawn(c.Transform(), *walker, c.WalkTo(target=bush), c.Gesture("wave"))
    for index, name in enumerate(("left_leg", "right_leg", "left_arm", "right_arm", "head")):
        world.spawn(c.Parent(rig), c.RigPart(name, index - 2, 3 * index))
    world.spawn(c.Transform(), c.Parent(planet), c.Polar(200, 90), c.Walker(move=1), c.ClickToWalk())
    world.add(planet, c.KeepOnTop(rig, smoothing=0.3))
    world.spawn(c.Transform(), c.Spin(12, follow=planet))
    world.spawn(c.Transform(240, 135), c.Camera(follow=rig, smoothing=0.4, shake=5, shake_time=0.5))
    lamp = world.spawn(c.Transform(), c.Sprite(SHEET), c.Animator("fall"), c.Timer(0.15))
    world.spawn(c.Tween("Transform.x", 50, 0.3, c.Ease.OUT_QUAD, target=lamp, times=2, yoyo=True))
    world.spawn(c.Tween("Sprite.tint", (200, 40, 10), 0.5, target=lamp, delay=0.1))
    world.spawn(c.Transform(), c.Lifetime(0.7), c.Sprite(SHEET), c.Animator("idle", -1))
    world.spawn(c.Transform(), c.ScreenAnchor(c.Pivot.BOTTOM_LEFT), c.Text("One\nTwo\nThree"), c.Menu())
    world.spawn(c.Transform(-300, -50), c.TileMap("cave.tmx"))


def sparks(world):
    """Particles alone, which a game can only see in a picture."""
    fountain = c.ParticleEffect(life=(0.6, 1), speed=(20, 40), gravity=(0, -30), drag=0.5, size=3)
    world.spawn(c.Transform(24, 40), c.Emitter(fountain, 25))
    burst(world, c.ParticleEffect(life=2, speed=(5, 20), size=4, colors=((255, 0, 0),)), 12, (70, 30))


BUILDERS = {builder.__name__: builder for builder in (side_view, arena_3d, maze, garden, sparks)}
