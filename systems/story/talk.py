"""One step of a dialogue: typing, skipping, turning pages and answering."""

from ecs_engine.components.dialogue import DialogueBox, Say
from ecs_engine.components.focus import Focus
from ecs_engine.components.widgets import Label, Row, TextField
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.world import World
from ecs_engine.events.audio import PlaySound
from ecs_engine.events.story import Said
from ecs_engine.events.widgets import Clicked, Submitted
from ecs_engine.systems.story.box import offer, open_box, turn_page
from ecs_engine.systems.story.steps import finish
from ecs_engine.ui.tree import tree_of

PAUSES = {".": 8, "!": 8, "?": 8, "\N{HORIZONTAL ELLIPSIS}": 8, ",": 4, ";": 4, ":": 4}
"""How many characters' time the space after each of these takes."""

LETTERS_PER_SOUND = 3


class Talk:
    def __init__(self, world: World, root: int) -> None:
        self._world, self._root = world, root
        self._box = world.get(root, DialogueBox)
        self._say = world.get(self._box.say, Say)

    def presses(self) -> set[str]:
        """What was pressed, unless another modal is in front."""
        world, modal = self._world, tree_of(self._world).modal
        if modal is None or modal.entity != self._root:
            return set()
        player = world.resource(Focus).player
        players = {"confirm": player, "cancel": player, "mouse:left": 1}
        return {name for name, whose in players.items() if world.input.pressed(name, player=whose)}

    def step(self, dt: float, pressed: set[str]) -> bool:
        """Returns whether it has ended."""
        world, box, say = self._world, self._box, self._say
        label = world.get(box.label, Label)
        if box.controls:
            return self._end(self._answer())
        if box.letters is None or (label.shown < 0 and pressed - {"cancel"}):
            if box.rest is None:
                return self._end(Said(box.say, say.name))
            turn_page(world, box, say)
            world.get(box.arrow, Row).alpha, pressed = 0, set()
        if label.shown >= 0 and (pressed or not say.speed or self._type(label, dt)):
            label.shown = -1
            if box.rest is None and (say.choices or say.ask):
                offer(world, box, say)
            else:
                world.get(box.arrow, Row).alpha = 1
        return False

    def _type(self, label: Label, dt: float) -> bool:
        """Returns whether the whole page shows."""
        box, say, letters = self._box, self._say, self._box.letters or ""
        box.credit += say.speed * dt
        before = shown = label.shown
        while shown < len(letters):
            cost = PAUSES.get(letters[shown - 1], 1) if shown and letters[shown].isspace() else 1
            if box.credit < cost - TIME_TOLERANCE:
                break
            box.credit, shown = box.credit - cost, shown + 1
        if shown > before:
            label.shown = shown
            if say.sound and any(place % LETTERS_PER_SOUND == 0 for place in range(before, shown)):
                self._world.emit(PlaySound(say.sound))
        return shown == len(letters)

    def _answer(self) -> Said | None:
        world, box, say = self._world, self._box, self._say
        events: list[Clicked | Submitted] = [*world.events(Clicked), *world.events(Submitted)]
        used = next((event for event in events if event.entity in box.controls), None)
        if used is None:
            return None
        if not say.ask:
            return Said(box.say, say.name, used.name, box.controls.index(used.entity))
        typed = world.get(box.controls[0], TextField).text.strip()
        world.resource(Focus).entity = box.controls[0]
        return Said(box.say, say.name, typed) if typed else None

    def _end(self, said: Said | None) -> bool:
        if said:
            self._world.emit(said)
            finish(self._world, said.entity, self._say)
        return said is not None


def current_talk(world: World) -> Talk | None:
    """The dialogue on show. If there is none, the first Say that waits gets a box."""
    for root, _ in world.query(DialogueBox):
        return Talk(world, root)
    for entity, (say,) in world.query(Say):
        talk = Talk(world, open_box(world, entity, say))
        # The size of the screen, and so of a page, is not known until the App has the world.
        if world.steps:
            talk.step(0, set())
        return talk
    return None
