"""Shows what is said."""

from typing import TYPE_CHECKING

from ecs_engine.components.dialogue import DialogueBox, Say
from ecs_engine.core.system import Phase, System, idle_without

if TYPE_CHECKING:
    from ecs_engine.systems.story.talk import Talk


class DialogueSystem(System):
    """Shows each Say in turn in a modal box of widgets, which needs the WidgetSystem. Reads Input, and emits
    Said and PlaySound.
    """

    phase = Phase.INPUT

    def setup(self) -> None:
        self._says, self._boxes = self.world.table(Say), self.world.table(DialogueBox)
        self._pressed: set[str] = set()
        # A box that opens at once leaves no empty frame after the last, and no step for the game's input.
        self._subscriptions = [self.world.on_add(Say, self._open), self.world.on_remove(Say, self._shut)]

    def close(self) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()

    def before_step(self) -> None:
        """Look at the input before the modal takes it."""
        self._pressed = talk.presses() if self._boxes and (talk := self._talk()) else set()

    @idle_without(Say)
    def process(self, dt: float) -> None:
        if (talk := self._talk()) and talk.step(dt, self._pressed):
            self._talk()

    def _open(self, entity: int, say: Say) -> None:
        self._talk()

    def _shut(self, entity: int, say: Say) -> None:
        rows = self._boxes.rows
        self.world.despawn_many(self.world.row_entities[rows[self._boxes["say"][rows] == entity]])

    def _talk(self) -> "Talk | None":
        from ecs_engine.systems.story.talk import current_talk

        return current_talk(self.world)
