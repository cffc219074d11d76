"""The stack of scenes."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field

from ecs_engine.app.transition import Transition
from ecs_engine.components.audio import Volumes
from ecs_engine.core.scenes import SceneRequest
from ecs_engine.core.world import World
from ecs_engine.input.state import feed_of, share_feed


@dataclass
class Scene:
    world: World
    borrowed: bool = False
    """True for the world given to the App, which is left open if the game ends in it."""
    added: list[type] = field(default_factory=list)
    """The systems that the app gave it."""


class SceneStack:
    """The running scenes. `equip` adds the app's systems and resources to each one that enters."""

    def __init__(self, first: World, equip: Callable[[Scene], None]) -> None:
        self.scenes = [Scene(first, borrowed=True)]
        self.feed = feed_of(first.input)
        self.ended = False
        self.changes = 0
        self.transition = Transition()
        self.listeners: list[Callable[[], None]] = []
        """Called after each change of scene."""
        self._equip = equip
        equip(self.scenes[0])

    @property
    def top(self) -> World:
        return self.scenes[-1].world

    def step(self, dt: float) -> None:
        """Step the top scene or, while that fades out, only pass over the step's input."""
        frozen = self.transition.leaving
        self.transition.advance(dt / self.top.scenes.time_scale)
        if frozen:
            self.feed.advance()
        else:
            self.top.step(dt)

    def apply_requests(self) -> None:
        """Push, pop, replace or quit, as the top scene has requested, once any fade has hidden it."""
        if fade := self.top.scenes.fading:
            self.top.scenes.fading = None
            self.transition.begin(fade, leaving=bool(self.top.scenes.requests))
        if self.transition.leaving:
            return
        requests, self.top.scenes.requests = self.top.scenes.requests, []
        done = 0
        try:
            while done < len(requests) and not self.ended:
                self._apply(requests[done])
                done += 1
        except Exception:
            # A scene that could not be built is tried again once its code has been mended.
            self.top.scenes.requests[:0] = requests[done:]
            self.top.activate()
            raise
        finally:
            if done and not self.ended:
                self._finish_change(requests[:done])

    def close(self) -> None:
        for scene in reversed(self.scenes):
            if scene.borrowed:
                for kind in scene.added:
                    scene.world.remove_system(kind)
                scene.world.activate()
            else:
                scene.world.close()

    def _finish_change(self, requests: list[SceneRequest]) -> None:
        self.changes += 1
        # A player who starts to run in the very step in which the level changes must keep running.
        self.feed.mute_new_presses(lambda name: not self.feed.bindings.steers(name))
        self.top.activate()
        for listener in self.listeners:
            listener()
        if any(request.action != "push" for request in requests):
            # A world is full of cycles, and a change of scene is where a pause goes unnoticed.
            gc.collect()

    def _apply(self, request: SceneRequest) -> None:
        # The last scene stays after the end, for the screenshot and for whoever ran the game.
        if request.action == "quit" or (request.action == "pop" and len(self.scenes) == 1):
            self.ended = True
            return
        volumes = self.top.resource(Volumes)
        entering = None if request.action == "pop" else Scene(self._build(request))
        if request.action != "push":
            self.scenes.pop().world.close()
        if entering:
            self.scenes.append(entering)
            share_feed(entering.world.input, self.feed)
            self._equip(entering)
        vars(self.top.resource(Volumes)).update(vars(volumes))

    def _build(self, request: SceneRequest) -> World:
        assert request.scene is not None
        name = getattr(request.scene, "__name__", repr(request.scene))
        world = request.scene(*request.args, **request.kwargs)
        if not isinstance(world, World):
            raise TypeError(f"the scene {name} returned {world!r}, but a scene must return its World")
        if any(scene.world is world for scene in self.scenes):
            raise ValueError(f"the scene {name} returned a world that is already running: make a new one")
        return world
