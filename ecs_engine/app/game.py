"""One run of a game, a step at a time, with no notion of real time."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ecs_engine.app.stack import SceneStack
from ecs_engine.core.settings import Profile
from ecs_engine.core.world import World

if TYPE_CHECKING:
    from ecs_engine.app.replay import Replay

Bot = Callable[[World], object]


class Game:
    def __init__(
        self,
        stack: SceneStack,
        dt: float,
        bot: Bot | None,
        recording: "Replay | None",
        profile: Profile | None = None,
    ) -> None:
        self.stack = stack
        self.profile = profile or Profile()
        self.dt = dt
        self.recording = recording
        self.steps = 0
        self.interrupted = False
        self.bot = bot

    @property
    def over(self) -> bool:
        return self.stack.ended or self.interrupted

    def step(self, *, hash_version: int | None = None) -> str | None:
        """Step the top scene, then apply its requests. Return its state hash if given a `hash_version`."""
        digest = self._step_world(self.stack.top, hash_version)
        self.stack.apply_requests()
        return digest

    def _step_world(self, world: World, hash_version: int | None) -> str | None:
        if self.bot:
            self.bot(world)
        self.steps += 1
        fullscreen = self.profile.fullscreen
        try:
            self.stack.step(self.dt)
        finally:
            if self.recording:
                self.recording.add_input(self.stack.feed.reading, fullscreen)
        if self.recording:
            self.recording.hashes.append(world.state_hash())
        return state_hash(world, hash_version) if hash_version else None


def state_hash(world: World, version: int) -> str:
    """Only replays need this, and its libraries would slow every game's start."""
    from ecs_engine.core.state import digest

    return digest.state_hash(world, version)


def play_headless(game: Game, frames: int | None) -> None:
    while not game.over and game.steps != frames:
        game.step()


def play_replay(game: Game, replay: "Replay", frames: int | None) -> str | None:
    """Play a replay, and describe the first step that differs. Return None if none does."""
    changes, feed = replay.changes(), game.stack.feed
    fullscreen, toggles = False, set(replay.fullscreen_toggles)
    try:
        while game.steps not in (replay.steps, frames) and not game.interrupted:
            if game.stack.ended:
                return f"differs at step {game.steps + 1} of {replay.steps}: the game ended before it"
            feed.scripted = changes.get(game.steps + 1, feed.scripted)
            fullscreen ^= game.steps + 1 in toggles
            game.profile.fullscreen = fullscreen
            digest = game.step(hash_version=replay.hash_version)
            if game.steps <= len(replay.hashes) and digest != (recorded := replay.hashes[game.steps - 1]):
                return (
                    f"differs at step {game.steps} of {replay.steps}: "
                    f"the state's hash is {digest}, but was {recorded}"
                )
        return None
    finally:
        feed.scripted = None
