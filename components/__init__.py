"""The built-in components: plain data."""

from ecs_engine.components.animation import Animator, Attached, Markers
from ecs_engine.components.audio import Listener, Music, Sound, TriggerSounds, Volumes
from ecs_engine.components.bar import Bar
from ecs_engine.components.body import Body, Response
from ecs_engine.components.camera import Camera
from ecs_engine.components.combat import Health, HitSphere, HitStop, Invulnerability, Knockback, Team
from ecs_engine.components.controller import Controller, Heading, Intent, MarkerBox
from ecs_engine.components.crowd import Separation
from ecs_engine.components.dialogue import Say
from ecs_engine.components.fade import Fade
from ecs_engine.components.focus import Focus
from ecs_engine.components.lifetime import Lifetime
from ecs_engine.components.light import Ambient, Light
from ecs_engine.components.markup import Markup
from ecs_engine.components.menu import Menu
from ecs_engine.components.navigation import NavBody, PathFollower, PathStatus
from ecs_engine.components.particles import Emitter, ParticleEffect
from ecs_engine.components.placement import Gravity, Parent, Transform, Velocity
from ecs_engine.components.planet import (
    ClickToWalk,
    Interactable,
    KeepOnTop,
    Planet,
    Polar,
    Spin,
    Walker,
    WalkTo,
)
from ecs_engine.components.player import PlayerInput
from ecs_engine.components.rig import Gesture, Pose, RigPart, WalkCycle
from ecs_engine.components.scenery import Block, Floor, Shadow
from ecs_engine.components.sequence import (
    Emit,
    PlayClip,
    Repeat,
    Sequence,
    Spawn,
    Together,
    Wait,
    WaitFor,
    WaitForNone,
)
from ecs_engine.components.shaders import Material, PostEffect
from ecs_engine.components.shapes import AABB, ALL_LAYERS, Capsule, Polygon, Shape, Sphere
from ecs_engine.components.sprite import (
    Backdrop,
    Hidden,
    Parallax,
    Pivot,
    ScreenAnchor,
    Sprite,
    SpriteSize,
    YSort,
)
from ecs_engine.components.text import Align, Text
from ecs_engine.components.theme import Theme
from ecs_engine.components.tilemap import FromMap, MapSensor, TileMap, TileWorld
from ecs_engine.components.timer import Timer
from ecs_engine.components.tween import Ease, Tween
from ecs_engine.components.widgets import (
    Button,
    Choice,
    Column,
    Grid,
    Image,
    Label,
    Panel,
    ProgressBar,
    Row,
    ScrollArea,
    ScrollList,
    Slider,
    TextField,
    Toggle,
    Tooltip,
)
from ecs_engine.graphics.batches import Blend

__all__ = [
    "AABB",
    "ALL_LAYERS",
    "Align",
    "Ambient",
    "Animator",
    "Attached",
    "Backdrop",
    "Bar",
    "Blend",
    "Block",
    "Body",
    "Button",
    "Camera",
    "Capsule",
    "Choice",
    "ClickToWalk",
    "Column",
    "Controller",
    "Ease",
    "Emit",
    "Emitter",
    "Fade",
    "Floor",
    "Focus",
    "FromMap",
    "Gesture",
    "Gravity",
    "Grid",
    "Heading",
    "Health",
    "Hidden",
    "HitSphere",
    "HitStop",
    "Image",
    "Intent",
    "Interactable",
    "Invulnerability",
    "KeepOnTop",
    "Knockback",
    "Label",
    "Lifetime",
    "Light",
    "Listener",
    "MapSensor",
    "MarkerBox",
    "Markers",
    "Markup",
    "Material",
    "Menu",
    "Music",
    "NavBody",
    "Panel",
    "Parallax",
    "Parent",
    "ParticleEffect",
    "PathFollower",
    "PathStatus",
    "Pivot",
    "Planet",
    "PlayClip",
    "PlayerInput",
    "Polar",
    "Polygon",
    "Pose",
    "PostEffect",
    "ProgressBar",
    "Repeat",
    "Response",
    "RigPart",
    "Row",
    "Say",
    "ScreenAnchor",
    "ScrollArea",
    "ScrollList",
    "Separation",
    "Sequence",
    "Shadow",
    "Shape",
    "Slider",
    "Sound",
    "Spawn",
    "Sphere",
    "Spin",
    "Sprite",
    "SpriteSize",
    "Team",
    "Text",
    "TextField",
    "Theme",
    "TileMap",
    "TileWorld",
    "Timer",
    "Together",
    "Toggle",
    "Tooltip",
    "Transform",
    "TriggerSounds",
    "Tween",
    "Velocity",
    "Volumes",
    "Wait",
    "WaitFor",
    "WaitForNone",
    "WalkCycle",
    "WalkTo",
    "Walker",
    "YSort",
]
