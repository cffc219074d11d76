"""A ready options screen: volumes, full screen, the game's own options, and rebinding."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from ecs_engine.components.audio import Volumes
from ecs_engine.components.focus import Focus
from ecs_engine.components.placement import Parent
from ecs_engine.components.sprite import Pivot
from ecs_engine.components.text import Align
from ecs_engine.components.theme import Theme
from ecs_engine.components.widgets import (
    Button,
    Choice,
    Column,
    Grid,
    Label,
    Panel,
    Row,
    ScrollArea,
    Slider,
    TextField,
    Toggle,
)
from ecs_engine.core.registry import register
from ecs_engine.core.settings import Settings
from ecs_engine.core.system import Phase, System
from ecs_engine.events.audio import PlaySound
from ecs_engine.events.widgets import Cancelled, Clicked, ValueChanged
from ecs_engine.input.rebinding import describe, rebind_swapping
from ecs_engine.spatial.screen import Screen
from ecs_engine.ui.finding import widget_rect

OptionWidget = Toggle | Slider | Choice | TextField

ACTIONS = {name: name.capitalize() for name in ("left", "right", "up", "down", "jump", "attack", "pause")}
VOLUMES = {"Volume": "master", "Music": "music", "Sounds": "sounds"}

PATIENCE = 5
"""Seconds that a prompt waits, since a pad has no button to spare for giving up."""


@register
@dataclass
class Rebinds:
    """On a button that shows an action's keys or pad controls, and on the prompt that waits for a new one."""

    action: str
    pad: bool
    until: float = 0


class OptionsSystem(System):
    """Fills its world with an options screen, and pops the scene when the player leaves it.

    `actions` are those to rebind, each with its label. Each widget of `options` edits the setting of its
    name. `sample` is a sound to play as a volume changes. `words` translates any text that is shown.
    """

    phase = Phase.INPUT
    priority = 200

    def __init__(
        self,
        actions: Mapping[str, str] = ACTIONS,
        options: Iterable[OptionWidget] = (),
        *,
        sample: str | None = None,
        words: Mapping[str, str] | None = None,
    ) -> None:
        self._actions, self._sample, self._words = dict(actions), sample, words or {}
        self._options: dict[str, OptionWidget] = {}
        for widget in options:
            if type(widget) not in _FIELDS or widget.name in ("", "Full screen", *VOLUMES, *self._options):
                raise ValueError(
                    f"an option is a Toggle, Slider, Choice or TextField with its own name: {widget!r}"
                )
            self._options[widget.name] = copy(widget)
        self._widgets: dict[str, OptionWidget] = {}

    def setup(self) -> None:
        world = self.world
        self._root = world.spawn(Panel(modal=True, name="Options"))
        self._title = Label(self._say("Options"), align=Align.CENTER)
        self._halves, self._table = Grid(2, align=Pivot.TOP_LEFT), Grid(3)
        self._add(self._root, self._title)
        halves = self._add(self._add(self._root, ScrollArea()), self._halves)
        self._add_settings(self._add(halves, Column()))
        footer = self._add(self._root, Row(align=Pivot.MIDDLE_RIGHT))
        if self._actions:
            self._add_bindings(self._add(self._add(halves, Column()), self._table))
            self._add(footer, Button(self._say("Reset controls"), name="Reset controls"))
        self._add(footer, Button(self._say("Back"), name="Back"))
        self._subscriptions = [
            world.on(ValueChanged, self._change),
            world.on(Clicked, self._click),
            world.on(Cancelled, self._cancel),
        ]

    def process(self, dt: float) -> None:
        for prompt, (wanted, _) in self.world.query(Rebinds, Panel):
            self._listen(prompt, wanted)
        self._show_settings()
        self._show_bindings()
        self._fit()

    def close(self) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()

    # Building

    def _add(self, parent: int, *components: object) -> int:
        return self.world.spawn(Parent(parent), *components)

    def _say(self, text: str) -> str:
        return self._words.get(text, text)

    def _add_settings(self, column: int) -> None:
        widgets: list[OptionWidget] = [Slider(step=0.05, name=name) for name in VOLUMES]
        widgets += [Toggle(name="Full screen"), *map(copy, self._options.values())]
        grid = self._add(column, Grid(2))
        for widget in widgets:
            if isinstance(widget, Choice):
                widget.options = tuple(self._words.get(str(each), each) for each in widget.options)
            self._widgets[widget.name] = widget
            self._add(grid, Label(self._say(widget.name)))
            self._add(grid, widget)

    def _add_bindings(self, grid: int) -> None:
        for heading in ("", "Keys", "Pad"):
            self._add(grid, Label(self._say(heading), align=Align.CENTER))
        for action, label in self._actions.items():
            self._add(grid, Label(self._say(label)))
            self._add(grid, Button(name=f"{action} keys"), Rebinds(action, pad=False))
            self._add(grid, Button(name=f"{action} pad"), Rebinds(action, pad=True))

    def _fit(self) -> None:
        """Follow the theme's sizes. On a narrow screen, put the controls under the settings."""
        world = self.world
        theme = world.try_resource(Theme) or Theme()
        self._title.size = 2 * theme.size * theme.scale
        self._halves.gap, self._table.gap = 3 * theme.gap * theme.scale, theme.gap * theme.scale / 2
        if widget_rect(world, self._root)[2] >= world.resource(Screen).width:
            self._halves.columns = 1

    # Showing what is set now, whoever set it

    def _show_settings(self) -> None:
        settings, volumes = self.world.resource(Settings), self.world.resource(Volumes)
        for name, widget in self._widgets.items():
            field = _FIELDS[type(widget)]
            if option := self._options.get(name):
                default = getattr(option, field)
                value = settings.get(name, _setting_for(option, default))
                if isinstance(option, Choice):
                    texts = [str(each) for each in option.options]
                    value = texts.index(value) if value in texts else default
            else:
                value = getattr(volumes, VOLUMES[name]) if name in VOLUMES else settings.fullscreen
            if getattr(widget, field) != value:
                setattr(widget, field, value)

    def _show_bindings(self) -> None:
        bindings = self.world.input.bindings(player=self.world.resource(Focus).player)
        for _, (shown, button) in self.world.query(Rebinds, Button):
            if shown.action not in bindings:
                raise ValueError(f"the options list the action {shown.action!r}: make it with input.bind")
            text = ", ".join(map(self._say, describe(bindings[shown.action], pad=shown.pad))) or "-"
            if button.text != text:
                button.text = text

    # Changing

    def _change(self, event: ValueChanged) -> None:
        world, name = self.world, event.name
        if name in self._options:
            world.resource(Settings).set(name, _setting_for(self._options[name], event.value))
        elif name == "Full screen":
            world.resource(Settings).fullscreen = event.value
        elif name in VOLUMES:
            setattr(world.resource(Volumes), VOLUMES[name], event.value)
            if self._sample and name != "Music":
                world.emit(PlaySound(self._sample))

    def _cancel(self, event: Cancelled) -> None:
        if event.entity == self._root:
            self.world.scenes.pop()

    def _click(self, event: Clicked) -> None:
        world = self.world
        if event.name == "Back":
            world.scenes.pop()
        elif event.name == "Reset controls":
            world.input.reset_bindings(player=world.resource(Focus).player)
        elif chosen := world.try_get(event.entity, Rebinds):
            prompt = world.spawn(Panel(modal=True), Rebinds(chosen.action, chosen.pad, world.time + PATIENCE))
            question = self._say("Press a button on the pad" if chosen.pad else "Press a key")
            title = self._say(self._actions[chosen.action])
            self._add(prompt, Label(title, size=self._title.size, align=Align.CENTER))
            self._add(prompt, Label(question, align=Align.CENTER))
            self._add(prompt, Label(self._say("Escape, or wait, to leave it as it is"), align=Align.CENTER))

    def _listen(self, prompt: int, wanted: Rebinds) -> None:
        input, player = self.world.input, self.world.resource(Focus).player
        pressed = [name for name in input.pressed_controls if input.pressed(name, player=player)]
        answers = [name for name in pressed if name.startswith("pad:") == wanted.pad]
        cancelled = "key:escape" in pressed or (not answers and input.pressed("cancel", player=player))
        input.take("key:", "mouse:", "pad:", player=player)
        if cancelled or self.world.time >= wanted.until:
            self.world.despawn(prompt)
        elif answers:
            rebind_swapping(input, wanted.action, answers[0], self._actions, player)
            self.world.despawn(prompt)


_FIELDS: dict[type, str] = {Toggle: "on", Slider: "value", Choice: "selected", TextField: "text"}


def _setting_for(option: OptionWidget, value: Any) -> Any:
    """A Choice is kept as its text, which still holds when the game adds another option."""
    return str(option.options[value]) if isinstance(option, Choice) else value
