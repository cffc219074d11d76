"""How a world asks the app for another scene."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple, ParamSpec, Self

if TYPE_CHECKING:
    from ecs_engine.core.world import World

P = ParamSpec("P")


@dataclass(frozen=True)
class SceneRequest:
    action: Literal["push", "pop", "switch", "quit"]
    scene: "Callable[..., World] | None" = None
    args: tuple[object, ...] = ()
    kwargs: dict[str, object] = field(default_factory=dict)


class FadeRequest(NamedTuple):
    seconds: float
    color: tuple[int, ...]


class Scenes:
    """A scene is a function that returns a World. The app carries out `requests` in order, after the step.

    With no app they stay in the list, for a test to look at.
    """

    def __init__(self) -> None:
        self.requests: list[SceneRequest] = []
        self.fading: FadeRequest | None = None
        """The fade that was asked for in this step."""
        self._time_scale = 1.0

    def fade(self, seconds: float = 0.5, color: tuple[int, ...] = (0, 0, 0)) -> Self:
        """Hide this step's changes behind a fade out and in, which takes `seconds` in all.

        Write `scenes.fade().switch(level)`. The scene is frozen while it fades out. With no change asked for,
        it only fades in, as suits a game's first scene.
        """
        if not 0 <= seconds < inf:
            raise ValueError(f"a fade takes a finite number of seconds, zero or more, not {seconds!r}")
        if len(color) != 3 or not all(0 <= channel <= 255 for channel in color):
            raise ValueError(f"a fade's colour is (red, green, blue), each from 0 to 255, not {color!r}")
        self.fading = FadeRequest(seconds, tuple(color)) if seconds else None
        return self

    def push(self, scene: "Callable[P, World]", /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Freeze this scene, and run `scene(*args, **kwargs)` over its picture."""
        self._ask(SceneRequest("push", _checked(scene), args, kwargs))

    def switch(self, scene: "Callable[P, World]", /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Close the top scene, and run `scene(*args, **kwargs)` in its place."""
        self._ask(SceneRequest("switch", _checked(scene), args, kwargs))

    def pop(self) -> None:
        """Close the top scene, and resume the one under it. The game ends if there is none."""
        self.requests.append(SceneRequest("pop"))

    def quit(self) -> None:
        self.requests.append(SceneRequest("quit"))

    @property
    def time_scale(self) -> float:
        """Seconds of this scene to a real second. Steps come more or less often, and keep their length."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 < scale < inf:
            raise ValueError(
                f"time_scale must be a finite number above 0, not {scale!r}. To pause, push a scene."
            )
        self._time_scale = scale

    def _ask(self, request: SceneRequest) -> None:
        # Two hits in one step must not open two game-over screens.
        if not self.requests or self.requests[-1] != request:
            self.requests.append(request)


def _checked(scene: "Callable[..., World]") -> "Callable[..., World]":
    if not callable(scene):
        raise TypeError(
            f"a scene is a function that returns a World, not a {type(scene).__name__}: "
            "write push(pause), not push(pause())"
        )
    return scene
