"""The built-in systems, in order."""

from ecs_engine.core.system import System
from ecs_engine.systems.animation.attachment import AttachmentSystem
from ecs_engine.systems.animation.gesture import GestureSystem
from ecs_engine.systems.animation.markers import MarkerSystem
from ecs_engine.systems.animation.particles import ParticleSystem
from ecs_engine.systems.animation.playback import AnimationSystem
from ecs_engine.systems.animation.rig.system import RigSystem
from ecs_engine.systems.animation.tween.system import TweenSystem
from ecs_engine.systems.animation.walk_cycle import WalkCycleSystem
from ecs_engine.systems.audio.sound import SoundSystem
from ecs_engine.systems.character.controller import ControllerSystem
from ecs_engine.systems.character.marker_box import MarkerBoxSystem
from ecs_engine.systems.character.player_input import PlayerInputSystem
from ecs_engine.systems.combat.health import HealthSystem, InvulnerabilitySystem
from ecs_engine.systems.combat.hit_stop import HitStopMotionSystem, HitStopSystem
from ecs_engine.systems.combat.hits import HitSystem
from ecs_engine.systems.combat.knockback import KnockbackSystem
from ecs_engine.systems.navigation.bodies import NavBodySystem
from ecs_engine.systems.navigation.follower import PathFollowerSystem
from ecs_engine.systems.physics.broadphase import BroadphaseSystem
from ecs_engine.systems.physics.collision import CollisionSystem
from ecs_engine.systems.physics.motion import MotionSystem
from ecs_engine.systems.physics.sensors import SensorSystem
from ecs_engine.systems.planet.click_to_walk import ClickToWalkSystem
from ecs_engine.systems.planet.polar import PolarSystem
from ecs_engine.systems.planet.turning import TurningSystem
from ecs_engine.systems.planet.walker import WalkerSystem
from ecs_engine.systems.render.camera import CameraSystem
from ecs_engine.systems.spatial.hierarchy import HierarchySystem
from ecs_engine.systems.story.dialogue import DialogueSystem
from ecs_engine.systems.story.sequence import SequenceSystem
from ecs_engine.systems.tilemap.system import TileMapSystem
from ecs_engine.systems.time.lifetime import LifetimeSystem
from ecs_engine.systems.time.timer import TimerSystem
from ecs_engine.systems.ui.menu import MenuSystem
from ecs_engine.systems.ui.widgets import WidgetSystem


def standard_systems() -> list[System]:
    """A new instance of every simulation system, without rendering."""
    return [
        WidgetSystem(),
        DialogueSystem(),
        PlayerInputSystem(),
        ClickToWalkSystem(),
        MenuSystem(),
        TimerSystem(),
        SequenceSystem(),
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
        SoundSystem(),
        LifetimeSystem(),
    ]
