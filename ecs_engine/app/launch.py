"""Opens what a run needs, plays it as the command line says, and closes it all again."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_engine.app import settings_file, user_folder
from ecs_engine.app.console import escape_unprintable
from ecs_engine.app.game import Bot, Game, play_headless, play_replay
from ecs_engine.app.options import Config, parse_options
from ecs_engine.app.stack import Scene, SceneStack
from ecs_engine.app.stage import Stage
from ecs_engine.audio.mixer import Mixer
from ecs_engine.core.errors import SaveError
from ecs_engine.core.world import World
from ecs_engine.graphics.renderer import GLUnavailable, Renderer

if TYPE_CHECKING:
    from ecs_engine.app.replay import Replay
    from ecs_engine.graphics.window import Window

INTERRUPTED = 130
"""The exit status that shells expect after Ctrl+C."""


class Launch(ExitStack):
    def __init__(self, config: Config, args: Sequence[str] | None) -> None:
        super().__init__()
        escape_unprintable()
        self._config = config
        self._options = parse_options(args, config.title)
        self._window: Window | None = None
        self._settings: settings_file.SettingsFile | None = None
        self._replay: Replay | None = None
        if self._options.replay:
            from ecs_engine.app.replay import read_replay

            with _exiting_on(SaveError):
                self._replay = read_replay(self._options.replay)

    def start(self, world: World, bot: Bot | None) -> Game:
        config, options = self._config, self._options
        with _exiting_on(GLUnavailable):
            renderer = self._open_offscreen() if options.headless else self._open_window()
        mixer = Mixer(silent=options.headless or options.mute)
        self.callback(mixer.close)
        self._stage = Stage(config.size, renderer, mixer)
        folder = user_folder.lasting_folder(config, options, bot=bot is not None)
        with _exiting_on(SaveError):
            profile = user_folder.new_profile(folder, self._replay, headless=options.headless)
        self._profile = self.enter_context(user_folder.running(profile))
        if not (config.user_folder or folder or options.headless):
            profile.warning = "Save slots are lost when the game ends. Give the App a user_folder."
        stack = SceneStack(world, self._equip)
        self.callback(stack.close)
        recording = self.enter_context(_recording(options.record, config)) if options.record else None
        game = Game(stack, 1 / config.step_rate, None if self._replay else bot, recording, profile)
        if recording:
            user_folder.record_profile(profile, profile.folder if self._replay else folder, recording)
        self._load_settings(game, lasting=bool(folder or (self._replay and self._replay.files)))
        return game

    def _equip(self, scene: Scene) -> None:
        user_folder.share_profile(scene.world, self._profile)
        self._stage.equip(scene)

    def _load_settings(self, game: Game, *, lasting: bool) -> None:
        profile = game.profile
        profile.fullscreen = bool(self._config.fullscreen)
        if lasting:
            self._settings = settings_file.SettingsFile(profile, game.stack)
            self.callback(self._settings.close)
        profile.fullscreen |= self._options.fullscreen
        if self._settings:
            self._settings.take_as_given()
        if self._window and profile.fullscreen:
            self._window.toggle_fullscreen()

    def play(self, game: Game) -> None:
        difference = None
        with _catching_ctrl_c(game):
            if self._window:
                from ecs_engine.app.live import LivePlay

                live = LivePlay(game, self._stage, self._window, self._settings, debug=self._config.debug)
                live.play(self._options.frames, self._options.screenshot)
            else:
                difference = self._play_headless(game)
        if game.interrupted:
            raise SystemExit(INTERRUPTED)
        if self._replay:
            self._report_replay(game, self._replay, difference)

    def _open_window(self) -> Renderer:
        from ecs_engine.graphics.window import NoDisplay, Window

        title, size, pixel_perfect, *_ = self._config
        with _exiting_on(NoDisplay, ". To run without one, add --headless --frames N."):
            self._window = Window(title, size, self._options.renderer, pixel_perfect=pixel_perfect)
        self.callback(self._window.close)
        return self._window.renderer

    def _open_offscreen(self) -> Renderer | None:
        if not self._options.screenshot:
            return None
        return self.enter_context(Renderer.offscreen(*self._config.size, backend=self._options.renderer))

    def _play_headless(self, game: Game) -> str | None:
        options, difference = self._options, None
        if self._replay:
            difference = play_replay(game, self._replay, options.frames)
        else:
            play_headless(game, options.frames)
        if options.screenshot:
            self._stage.screenshot(game.stack, options.screenshot)
        return difference

    def _report_replay(self, game: Game, replay: "Replay", difference: str | None) -> None:
        config, path = self._config, self._options.replay
        if difference is None:
            print(f"{path}: {game.steps} of {replay.steps} steps replayed identically")
            return
        recorded_with = replay.title, replay.size, replay.step_rate
        if recorded_with != (config.title, config.size, config.step_rate):
            width, height = replay.size
            difference += f". It was recorded in {replay.title!r}, at {width}x{height}"
            difference += f" and {replay.step_rate:g} steps a second"
        raise SystemExit(f"{path} {difference}")


@contextmanager
def _recording(path: Path, config: Config) -> Iterator["Replay"]:
    """Yield a replay to fill, and write it however the game ends."""
    from ecs_engine.app.replay import Replay, write_replay

    recording = Replay(config.title, config.size, config.step_rate)
    try:
        yield recording
    finally:
        with _exiting_on(SaveError):
            write_replay(path, recording)


@contextmanager
def _exiting_on(kind: type[Exception], advice: str = "") -> Iterator[None]:
    """Exit with the message of a `kind` of error, such as a bad file, that needs no traceback."""
    try:
        yield
    except kind as error:
        raise SystemExit(f"{error}{advice}") from error


@contextmanager
def _catching_ctrl_c(game: Game) -> Iterator[None]:
    """The first Ctrl+C ends the game between two steps. A second breaks into a step that never ends."""

    def on_signal(*_: object) -> None:
        if game.interrupted:
            raise KeyboardInterrupt
        game.interrupted = True

    ours = threading.current_thread() is threading.main_thread()
    if not ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, on_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
