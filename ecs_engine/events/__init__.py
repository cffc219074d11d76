"""The events that the built-in systems emit and take."""

from ecs_engine.events.animation import AnimationFinished, MarkerTriggered, TimerFired
from ecs_engine.events.audio import MusicFinished, PlaySound, SoundFinished
from ecs_engine.events.collision import Collision, Crushed, SensorEntered, SensorExited, Side
from ecs_engine.events.combat import Blocked, Died, Hit
from ecs_engine.events.menu import MenuChosen, MenuMoved
from ecs_engine.events.navigation import WalkFinished
from ecs_engine.events.planet import Interacted
from ecs_engine.events.rig import Footstep, GestureCue, GestureFinished
from ecs_engine.events.story import Said, SequenceFinished
from ecs_engine.events.tween import TweenFinished
from ecs_engine.events.widgets import Cancelled, Clicked, FocusMoved, Submitted, ValueChanged

__all__ = [
    "AnimationFinished",
    "Blocked",
    "Cancelled",
    "Clicked",
    "Collision",
    "Crushed",
    "Died",
    "FocusMoved",
    "Footstep",
    "GestureCue",
    "GestureFinished",
    "Hit",
    "Interacted",
    "MarkerTriggered",
    "MenuChosen",
    "MenuMoved",
    "MusicFinished",
    "PlaySound",
    "Said",
    "SensorEntered",
    "SensorExited",
    "SequenceFinished",
    "Side",
    "SoundFinished",
    "Submitted",
    "TimerFired",
    "TweenFinished",
    "ValueChanged",
    "WalkFinished",
]
