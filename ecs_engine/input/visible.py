"""What is left of a step's input once systems have taken their part."""

from ecs_engine.input.bindings import Bindings
from ecs_engine.input.feed import RELEASE_LEVEL, Feed, Source, source_of


class Visible:
    """Starts as the whole of the feed's step. The containers are shared: replace, never change them."""

    def __init__(self, feed: Feed, released: frozenset[Source] = frozenset()) -> None:
        reading = feed.reading
        self.values, self.wheel = reading.values, reading.wheel
        self.keystrokes, self.composition = reading.keystrokes, reading.composition
        self.held, self.pressed, self.released = feed.held, feed.pressed, released

    def hide(self, sources: set[Source], bindings: Bindings) -> None:
        """Put sources at rest, and with them their share of every action that they work."""
        sources = {source for source in sources if source in self.values or source in self.released}
        if not sources:
            return
        values = {source: level for source, level in self.values.items() if source not in sources}
        rested = set(sources)
        for action in {source for source in (*values, *self.released) if source[0] in bindings.actions}:
            controls = {source_of(control, action[1]) for control in bindings.controls(*action)}
            # An action that is further down than its hidden controls is worked by something else.
            if any(self.values.get(hidden, 0) >= values.get(action, 0) for hidden in controls & sources):
                values[action] = max(values.get(control, 0.0) for control in controls)
                if values[action] < RELEASE_LEVEL:
                    rested.add(action)
        self.values = values
        self.held, self.pressed = self.held - rested, self.pressed - rested
        self.released -= rested
