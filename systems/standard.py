"""The built-in systems, in order."""

from ecs_engine.core.system import System
from ecs_engine.systems.animation import AnimationSystem
from ecs_engine.systems.attachment import AttachmentSystem
from ecs_engine.systems.broadphase import BroadphaseSystem
from ecs_engine.systems.camera import CameraSystem
from ecs_engine.systems.click_to_walk import ClickToWalkSystem
from ecs_engine.systems.collision.system import CollisionSystem
from ecs_engine.systems.combat.health import HealthSystem, InvulnerabilitySystem
from ecs_engine.systems.combat.hit_stop import HitStopMotionSystem, HitStopSystem
from ecs_engine.systems.combat.hits import HitSystem
from ecs_engine.systems.combat.knockback import KnockbackSystem
from ecs_engine.systems.controller.system import ControllerSystem
from ecs_engine.systems.gesture import GestureSystem
from ecs_engine.systems.hierarchy import HierarchySystem
from ecs_engine.systems.lifetime import LifetimeSystem
from ecs_engine.systems.marker_box import MarkerBoxSystem
from ecs_engine.systems.markers import MarkerSystem
from ecs_engine.systems.menu import MenuSystem
from ecs_engine.systems.motion import MotionSystem
from ecs_engine.systems.navigation.bodies import NavBodySystem
from ecs_engine.systems.navigation.follower import PathFollowerSystem
from ecs_engine.systems.particles import ParticleSystem
from ecs_engine.systems.player_input import PlayerInputSystem
from ecs_engine.systems.polar import PolarSystem
from ecs_engine.systems.rig import RigSystem
from ecs_engine.systems.sensors import SensorSystem
from ecs_engine.systems.tilemap import TileMapSystem
from ecs_engine.systems.timer import TimerSystem
from ecs_engine.systems.turning import TurningSystem
from ecs_engine.systems.tween import TweenSystem
from ecs_engine.systems.walk_cycle import WalkCycleSystem
from ecs_engine.systems.walker import WalkerSystem


def standard_systems() -> list[System]:
    """A new instance of every simulation system, without rendering."""
    return [
        PlayerInputSystem(),
        ClickToWalkSystem(),
        MenuSystem(),
        TimerSystem(),
        AnimationSystem(),
        GestureSystem(),
        TweenSystem(),
        MarkerSystem(),
        TileMapSystem(),
        MarkerBoxSystem(),
        ControllerSystem(),
        WalkerSystem(),
        PolarSystem(),
        TurningSystem(),
        PathFollowerSystem(),
        KnockbackSystem(),
        HitStopMotionSystem(),
        MotionSystem(),
        BroadphaseSystem(),
        CollisionSystem(),
        NavBodySystem(),
        WalkCycleSystem(),
        RigSystem(),
        HierarchySystem(),
        AttachmentSystem(),
        HitSystem(),
        HealthSystem(),
        InvulnerabilitySystem(),
        HitStopSystem(),
        ParticleSystem(),
        SensorSystem(),
        CameraSystem(),
        LifetimeSystem(),
    ]
