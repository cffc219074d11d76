"""The built-in systems, and the functions that ask or change what they work on."""

from ecs_engine.animation.gestures import define_gesture
from ecs_engine.animation.particles import burst
from ecs_engine.physics.mover.moves import Moves, move_and_collide, move_and_slide
from ecs_engine.physics.queries import (
    CastHit,
    CastHits,
    Overlap,
    overlapping,
    ray_cast,
    ray_cast_many,
    shape_cast,
    shape_cast_many,
)
from ecs_engine.spatial.coordinates import reparent, to_local, to_world, world_position
from ecs_engine.spatial.history import drawn_position
from ecs_engine.spatial.poses import WorldTransforms, world_transforms
from ecs_engine.spatial.teleports import teleport
from ecs_engine.spatial.views import camera_at, screen_to_floor, screen_to_world, world_to_screen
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
from ecs_engine.systems.crowd.neighbours import Neighbours, nearest, nearest_many, within, within_many
from ecs_engine.systems.crowd.steering import arrive, flee, seek
from ecs_engine.systems.navigation.bodies import NavBodySystem
from ecs_engine.systems.navigation.follower import PathFollowerSystem
from ecs_engine.systems.navigation.map_mesh import navmesh_from_map
from ecs_engine.systems.physics.broadphase import BroadphaseSystem
from ecs_engine.systems.physics.collision import CollisionSystem
from ecs_engine.systems.physics.motion import MotionSystem
from ecs_engine.systems.physics.sensors import SensorSystem
from ecs_engine.systems.planet.click_to_walk import ClickToWalkSystem
from ecs_engine.systems.planet.ground import ground_distance
from ecs_engine.systems.planet.polar import PolarSystem
from ecs_engine.systems.planet.turning import TurningSystem
from ecs_engine.systems.planet.walker import WalkerSystem, nearest_interactable
from ecs_engine.systems.render.camera import CameraSystem
from ecs_engine.systems.render.system import RenderSystem
from ecs_engine.systems.spatial.hierarchy import HierarchySystem
from ecs_engine.systems.standard import standard_systems
from ecs_engine.systems.story.dialogue import DialogueSystem
from ecs_engine.systems.story.sequence import SequenceSystem
from ecs_engine.systems.tilemap.objects import object_sprite, register_object
from ecs_engine.systems.tilemap.system import TileMapSystem
from ecs_engine.systems.tilemap.tiles import Tiles
from ecs_engine.systems.time.lifetime import LifetimeSystem
from ecs_engine.systems.time.timer import TimerSystem
from ecs_engine.systems.ui.menu import MenuSystem
from ecs_engine.systems.ui.options import OptionsSystem
from ecs_engine.systems.ui.widgets import WidgetSystem
from ecs_engine.ui.finding import find_widget, widget_rect
from ecs_engine.ui.text import measure_text

__all__ = [
    "AnimationSystem",
    "AttachmentSystem",
    "BroadphaseSystem",
    "CameraSystem",
    "CastHit",
    "CastHits",
    "ClickToWalkSystem",
    "CollisionSystem",
    "ControllerSystem",
    "DialogueSystem",
    "GestureSystem",
    "HealthSystem",
    "HierarchySystem",
    "HitStopMotionSystem",
    "HitStopSystem",
    "HitSystem",
    "InvulnerabilitySystem",
    "KnockbackSystem",
    "LifetimeSystem",
    "MarkerBoxSystem",
    "MarkerSystem",
    "MenuSystem",
    "MotionSystem",
    "Moves",
    "NavBodySystem",
    "Neighbours",
    "OptionsSystem",
    "Overlap",
    "ParticleSystem",
    "PathFollowerSystem",
    "PlayerInputSystem",
    "PolarSystem",
    "RenderSystem",
    "RigSystem",
    "SensorSystem",
    "SequenceSystem",
    "SoundSystem",
    "TileMapSystem",
    "Tiles",
    "TimerSystem",
    "TurningSystem",
    "TweenSystem",
    "WalkCycleSystem",
    "WalkerSystem",
    "WidgetSystem",
    "WorldTransforms",
    "arrive",
    "burst",
    "camera_at",
    "define_gesture",
    "drawn_position",
    "find_widget",
    "flee",
    "ground_distance",
    "measure_text",
    "move_and_collide",
    "move_and_slide",
    "navmesh_from_map",
    "nearest",
    "nearest_interactable",
    "nearest_many",
    "object_sprite",
    "overlapping",
    "ray_cast",
    "ray_cast_many",
    "register_object",
    "reparent",
    "screen_to_floor",
    "screen_to_world",
    "seek",
    "shape_cast",
    "shape_cast_many",
    "standard_systems",
    "teleport",
    "to_local",
    "to_world",
    "widget_rect",
    "within",
    "within_many",
    "world_position",
    "world_to_screen",
    "world_transforms",
]
