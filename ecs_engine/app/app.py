"""`App`: runs a world as a game."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING

from ecs_engine.app.compiling import Abandoned, hosting_compiles
from ecs_engine.app.game import Bot, Game, play_headless, play_replay
from ecs_engine.app.options import Options, parse_options
from ecs_engine.app.replay import Replay, read_replay, write_replay
from ecs_engine.app.stack import SceneStack
from ecs_engine.app.stage import Stage
from ecs_engine.core.errors import SaveError
from ecs_engine.core.world import World
from ecs_engine.systems.audio.mixer import Mixer

if TYPE_CHECKING:
    from ecs_engine.graphics.renderer import Renderer
    from ecs_engine.graphics.window import Window

INTERRUPTED = 130
"""The exit status that shells expect after Ctrl+C."""


class App:
    """Steps a world at a fixed rate, draws it in a window, feeds it input and plays its sounds.

    `size` is the screen in game pixels, which is scaled to the window and letterboxed. With
    `pixel_perfect` it is scaled by whole numbers only. `step_rate` is in steps a second. Without `debug`
    there is no inspector, no keys for the draw passes and no hot reload, as suits a finished game.
    """

    def __init__(
        self,
        world: World,
        *,
        title: str = "Game",
        size: tuple[int, int] = (480, 270),
        pixel_perfect: bool = False,
        fullscreen: bool = False,
        step_rate: float = 60,
        debug: bool = True,
    ) -> None:
        if not isinstance(world, World):
            hint = f": call it, as in App({world.__name__}())" if hasattr(world, "__name__") else ""
            raise TypeError(f"an App runs a World, not {world!r}{hint}")
        if len(size) != 2 or not all(isinstance(side, Integral) and side > 0 for side in size):
            raise ValueError(f"size must be a width and a height in whole pixels above 0, not {size!r}")
        if not 0 < step_rate < inf:
            raise ValueError(f"step_rate must be a number of steps a second above 0, not {step_rate!r}")
        self._title = title
        self._size = int(size[0]), int(size[1])
        self._pixel_perfect = pixel_perfect
        self._fullscreen = fullscreen
        self._step_rate = float(step_rate)
        self._debug = debug
        self._current: World | Game = world
        """One attribute, so that the first world is let go when the game leaves it."""

    @property
    def world(self) -> World:
        """The scene that is running, or in which the game ended."""
        return self._current.stack.top if isinstance(self._current, Game) else self._current

    @property
    def steps(self) -> int:
        """How many steps have run, over all scenes."""
        return self._current.steps if isinstance(self._current, Game) else 0

    def run(self, args: Sequence[str] | None = None, *, bot: Bot | None = None) -> None:
        """Play until the game ends. `args` stand in for the command line; `--help` lists them.

        `bot(world)` is called before each step, to inject input or to quit. A replay that is unreadable or
        differs raises SystemExit with the reason, and so does Ctrl+C.
        """
        if isinstance(self._current, Game):
            raise RuntimeError("this App has already run: make a new one")
        options = parse_options(args, self._title)
        with _exiting_on_save_errors():
            replay = read_replay(options.replay) if options.replay else None
        with ExitStack() as cleanup:
            window = None if options.headless else self._open_window(options, cleanup)
            renderer = window.renderer if window else self._open_offscreen(options, cleanup)
            mixer = Mixer(silent=options.headless or options.mute)
            cleanup.callback(mixer.close)
            mixer.open()
            stage = Stage(self._size, renderer, mixer)
            game = self._start(options, stage, None if replay else bot, cleanup)
            difference = None
            with _noticing_ctrl_c(game), suppress(Abandoned):
                if window:
                    from ecs_engine.app.live import LivePlay

                    LivePlay(game, stage, window, debug=self._debug).play(options.frames, options.screenshot)
                else:
                    difference = self._play_unseen(game, stage, options, replay)
        if game.interrupted:
            raise SystemExit(INTERRUPTED)
        if replay:
            self._judge(options, replay, difference)

    def _open_window(self, options: Options, cleanup: ExitStack) -> "Window":
        from ecs_engine.graphics.window import NoDisplay, Window

        try:
            window = Window(self._title, self._size, options.renderer, pixel_perfect=self._pixel_perfect)
        except NoDisplay as error:
            raise SystemExit(f"{error}. To run without one, add --headless --frames N.") from None
        cleanup.callback(window.close)
        if self._fullscreen or options.fullscreen:
            window.toggle_fullscreen()
        return window

    def _open_offscreen(self, options: Options, cleanup: ExitStack) -> "Renderer | None":
        if not options.screenshot:
            return None
        from ecs_engine.graphics.renderer import Renderer

        renderer = Renderer.offscreen(*self._size, backend=options.renderer)
        cleanup.callback(renderer.close)
        return renderer

    def _start(self, options: Options, stage: Stage, bot: Bot | None, cleanup: ExitStack) -> Game:
        stack = SceneStack(self.world, stage.equip)
        cleanup.callback(stack.close)
        recording = None
        if options.record:
            recording = Replay(self._title, self._size, self._step_rate)
            cleanup.callback(_exiting_on_save_errors()(partial(write_replay, options.record, recording)))
        self._current = Game(stack, 1 / self._step_rate, bot, recording)
        return self._current

    def _play_unseen(self, game: Game, stage: Stage, options: Options, replay: Replay | None) -> str | None:
        difference = None
        with hosting_compiles(lambda compiling: not game.interrupted):
            if replay:
                difference = play_replay(game, replay, options.frames)
            else:
                play_headless(game, options.frames)
            if options.screenshot:
                stage.screenshot(game.stack, options.screenshot)
        return difference

    def _judge(self, options: Options, replay: Replay, difference: str | None) -> None:
        if difference is None:
            print(f"{options.replay}: {self.steps} of {replay.steps} steps replayed identically")
            return
        if (replay.title, replay.size, replay.step_rate) != (self._title, self._size, self._step_rate):
            width, height = replay.size
            difference += (
                f". It was recorded in {replay.title!r}, at {width}x{height} and {replay.step_rate:g} steps a second"
            )
        raise SystemExit(f"{options.replay} {difference}")


@contextmanager
def _exiting_on_save_errors() -> Iterator[None]:
    """A bad file on the command line is not a bug in the game, so it gets no traceback."""
    try:
        yield
    except SaveError as error:
        raise SystemExit(str(error)) from error


@contextmanager
def _noticing_ctrl_c(game: Game) -> Iterator[None]:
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
