"""A world that holds every built-in component, with no public field at its default. No system runs in it."""

from ecs_engine import NavMesh
from ecs_engine import components as c
from ecs_engine import events as e


def every_field(world):
    offset = (1.5, -2.5, 3.5)[: world.dimensions]
    shape = {"offset": offset, "sensor": True, "one_way": True, "ladder": True, "layer": 6, "mask": 9}
    red, green, blue = (200, 10, 20), (30, 210, 40, 128), (50, 60, 220)
    other = world.spawn(c.Transform(1.25, -2.5, 3.75, 40, 1.5, -0.5))
    effect = c.ParticleEffect(
        "sparks.png", life=(0.5, 2), speed=(3, 9), angle=(10, 80), pitch=(5, 15), area=offset, gravity=offset,
        drag=0.3, size=(2, 4), rotation=(1, 7), spin=(-9, 9), scale=(1, 0.5), alpha=(1, 0.25),
        colors=(red, green), frames=(1, 2), clip="glow", layer=3,
    )  # fmt: skip
    for component in (
        c.AABB(3, 4, 5, **shape),
        c.Animator("run", -1.5, paused=True),
        c.Attached(other, "hand", (3, 4), turn=False, angle=25),
        c.Backdrop(False, True),
        c.Bar(30, 4, 0.25, color=red, background=green, border=None, alpha=0.5, offset=offset,
              pivot=c.Pivot.TOP_RIGHT, layer=2, visible=False),
        c.Block("wall.png", 3, 4, 5, top="roof.png", offset=offset, frame=2, tint=red),
        _with(c.Body(c.Response.BOUNCE, 0.5, True, mass=3, max_slope=35), grounded=True, ground=other),
        c.Camera(2, follow=other, offset=offset, dead_zone=(8, 6), smoothing=0.2, bounds=(-1, -2, 300, 400),
                 shake=3, shake_time=0.4, pixel_snap=True, yaw=15, pitch=45, active=False),
        c.Capsule(3, 7, **shape),
        _with(c.ClickToWalk("mouse:right"), hovered=other),
        _with(
            c.Controller(90, 33, acceleration=700, deceleration=800, air_control=0.4, jump_cut=0.3,
                         coyote_time=0.2, jump_buffer=0.25, step_height=6, corner_correction=2,
                         wall_slide_speed=20, wall_jump_speed=110, climb_speed=45, crouch_height=9,
                         crouch_speed=22),
            facing=-1, wall=1, wall_sliding=True, climbing=True, crouching=True, just_jumped=True,
            just_landed=True,
        ),
        c.Emitter(effect, 12, active=False),
        c.Floor("carpet.png", [[(0, 0, 1), (9, 0, 1), (0, 9, 2)]], frame=1, tint=blue),
        c.FromMap(other, 17),
        c.Gesture("wave", 1.5, time=0.2),
        c.Gravity(1, -2, 3, 250),
        c.Health(4, 11),
        c.HitSphere(5, 2.5, marker="blade", clip="cut", frames=(1, 3, 200), active=False, knockback=70,
                    lift=30, owner=other),
        c.HitStop(0.2, 0.1),
        c.Intent(-0.5, 0.75, True, True, True),
        c.Interactable(20, margin=7),
        c.Invulnerability(0.9, 0.3),
        c.KeepOnTop(other, smoothing=0.6),
        _with(c.Knockback(300, 1.5), active=True),
        c.Lifetime(2.5),
        c.MapSensor(other, "spikes"),
        _with(c.MarkerBox("body"), cramped=True),
        c.Markers(),
        c.Menu(2, color=blue, active=False, player=2),
        c.Music("thème.ogg", volume=0.4, loop=False),
        _with(c.NavBody(6), floor=2.5),
        c.Parallax(0.25, 0.5),
        c.Parent(other),
        _with(c.PathFollower(40, offset, stop_distance=3, replan_interval=0.5), status=c.PathStatus.NO_WAY),
        c.Planet(70, (1, 2.5, 4), gravity=350),
        c.PlayerInput(2, enabled=False),
        c.Polar(130, 75),
        c.Polygon([(0, 0), (8, 0), (8, 5)], **shape),
        c.RigPart("left_arm", 1, 2, 30, swing=0.5),
        c.ScreenAnchor(c.Pivot.BOTTOM_RIGHT),
        c.Shadow(6, 0.8),
        c.Shape(**shape),
        c.Sphere(4.5, **shape),
        c.Spin(20, follow=other, parallax=0.1),
        c.Sprite("hero.png", 3, c.Pivot.TOP_MIDDLE, True, True, -4, tint=green, alpha=0.6, visible=False,
                 smooth=True, face_camera=True),
        c.Sprite("hero.png", pivot=(3.1, 7)),
        c.Team("blue"),
        c.Text("Héllo\n世界 ♥", font="serif.ttf", size=14, color=red, alpha=0.7, pivot=c.Pivot.MIDDLE_LEFT,
               align=c.Align.RIGHT, wrap=80, line_spacing=1.2, shadow=green, outline=blue, layer=5,
               visible=False),
        c.TileMap("level.tmx", -2, tint=blue, visible=False, smooth=True),
        c.Timer(1.5, False, False, elapsed=0.4),
        c.TriggerSounds({"step": "step.wav"}, volume=0.3),
        c.Tween("Sprite.tint", red, 2, c.Ease.IN_OUT_BACK, target=other, start=green, delay=0.5, times=3,
                yoyo=True),
        c.Tween("Transform.x", 7.5, 1, start=-2),
        c.Velocity(4, -5, 6),
        c.WalkCycle(5, 2, 20, bob=1, leg_length=7, length=25, blend=0.3, turns=False, phase=0.4, weight=0.6),
        c.WalkTo(75, target=other),
        c.Walker(45, jump_height=18, move=-1, jump=True, rise=12, grounded=True),
    ):  # fmt: skip
        world.spawn(component)
    for event in (
        e.AnimationFinished(other, "fall"),
        e.Collision(other, 2, e.Side.LEFT, offset, 12.5),
        e.Crushed(other, 2),
        e.Died(other, 2),
        e.Footstep(other),
        e.GestureCue(other, "wave", "top"),
        e.GestureFinished(other, "wave"),
        e.Hit(other, 2, 1.5, (1.0, 2.0, 3.0), (4.0, 5.0, 6.0)),
        e.Interacted(other, 2),
        e.MarkerTriggered(other, "step", "foot", 3, offset),
        e.MenuChosen(other, 1, "Quit"),
        e.MenuMoved(other, 2, "Play"),
        e.PlaySound("thud.wav", volume=0.5, pan=-0.25),
        e.SensorEntered(other, 2),
        e.SensorExited(other, 3),
        e.TimerFired(other),
        e.TweenFinished(other, "Transform.x", 2),
        e.WalkFinished(other, True),
    ):
        world.emit(event)
    world.despawn(world.spawn())
    world.add_resource(NavMesh([(0, 0), (50, 0), (50, 40), (0, 40)], [(0, 1, 2, 3)]))
    world.random.random(3)


def _with(component, **fields):
    for name, value in fields.items():
        setattr(component, name, value)
    return component
