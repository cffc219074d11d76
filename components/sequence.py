"""Cut-scenes and waves of enemies, as lists of steps."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, is_dataclass
from math import inf
from typing import Any

from ecs_engine.components.dialogue import Say
from ecs_engine.components.tween import Tween
from ecs_engine.core.component import component
from ecs_engine.core.errors import did_you_mean
from ecs_engine.core.registry import registration_of, saved_name


@dataclass(frozen=True)
class Wait:
    """A step that lets time pass."""

    seconds: float

    def __post_init__(self) -> None:
        if not 0 <= self.seconds < inf:
            raise ValueError(f"a Wait takes a finite number of seconds, zero or more, not {self.seconds!r}")


@dataclass(frozen=True, init=False)
class WaitFor:
    """A step that ends after `count` events of a class, with these values: `WaitFor(Died, entity=boss)`."""

    kind: str
    count: int
    values: tuple[tuple[str, object], ...]

    def __init__(self, kind: type, count: int = 1, /, **values: object) -> None:
        vars(self).update(kind=_name_of(kind), count=count, values=tuple(values.items()))
        known = [each.name for each in fields(kind)] if is_dataclass(kind) else list(values)
        for name in values.keys() - known:
            raise TypeError(f"{kind.__name__} has no field {name!r}.{did_you_mean(name, known)}")


@dataclass(frozen=True, init=False)
class WaitForNone:
    """A step that ends once no entity has a component of this class."""

    kind: str

    def __init__(self, kind: type, /) -> None:
        vars(self).update(kind=_name_of(kind))


@dataclass(frozen=True)
class PlayClip:
    """A step that plays a clip of an Animator from its start, and waits for its end unless it loops."""

    clip: str
    _: KW_ONLY
    target: int = 0


@dataclass(frozen=True)
class Emit:
    """A step that emits an event, such as a `PlaySound`."""

    event: object

    def __post_init__(self) -> None:
        _require_instances([self.event])


@dataclass(frozen=True, init=False)
class Spawn:
    """A step that spawns an entity with copies of these components, or adds them to `target`."""

    components: tuple[object, ...]
    target: int

    def __init__(self, *components: object, target: int = 0) -> None:
        vars(self).update(components=_require_instances(components), target=target)


@dataclass(frozen=True, init=False)
class Together:
    """A step that starts several at once, and ends with the last of them. Each may be a list of steps."""

    steps: tuple[object, ...]

    def __init__(self, *steps: object) -> None:
        vars(self).update(steps=_checked(steps))


@dataclass(frozen=True, init=False)
class Repeat:
    """A step that runs others in order `times` times, or for ever if that is 0."""

    times: int
    steps: tuple[object, ...]

    def __init__(self, times: int, *steps: object) -> None:
        if not times >= 0:
            raise ValueError(f"a Repeat runs a number of times, or 0 for ever, not {times!r}")
        vars(self).update(times=times, steps=_checked(steps))


@dataclass(slots=True)
class StepProgress:
    """How far one step has come."""

    began: float = 0
    """By the sequence's own clock."""
    ended: float | None = None
    count: int = 0
    """Steps, passes or events so far, or which choice was made, counted from 1."""
    entity: int | None = None
    """What the step started and is waiting for."""
    inner: "list[StepProgress]" = field(default_factory=list)


@component
class Sequence:
    """Runs steps one after another, and then emits `SequenceFinished`.

    A step is a Wait, WaitFor, WaitForNone, Tween, PlayClip, Say, Emit, Spawn, Together, Repeat or a list of
    them. A Tween or PlayClip without a `target` acts on this entity. `values` fill the fields of what is
    said.

    At its end it is removed, and so is an entity that held nothing else. Removing it earlier stops it, with
    the tweens and dialogue that it is waiting for.
    """

    steps: Iterable[object]
    _: KW_ONLY
    values: dict[str, Any] = field(default_factory=dict)
    _clock: float = 0
    _wake: float = 0
    """Nothing can happen until the clock reaches this."""
    _progress: StepProgress | None = None

    def __post_init__(self) -> None:
        self.steps = _checked(self.steps)


_STEPS = Wait, WaitFor, WaitForNone, Tween, PlayClip, Say, Emit, Spawn, Together, Repeat


def _checked(steps: Iterable[object]) -> tuple[object, ...]:
    """The steps with each list as a tuple. Raises for what is no step."""
    checked = tuple(_checked(step) if isinstance(step, list | tuple) else step for step in steps)
    for step in checked:
        if not isinstance(step, (tuple, *_STEPS)):
            names = ", ".join(kind.__name__ for kind in _STEPS)
            raise TypeError(f"{step!r} is not a step. The steps are: {names}, and lists of them")
        if isinstance(step, Say) and isinstance(step.choices, Mapping):
            _checked(step.choices.values())
    return checked


def _name_of(kind: type) -> str:
    """A class is code, so a step keeps the name by which a save would know it."""
    return saved_name(registration_of(kind).kind)


def _require_instances(values: Iterable[object]) -> tuple[object, ...]:
    for value in values:
        if isinstance(value, type):
            raise TypeError(
                f"expected an instance, but got the class {value.__name__}: write {value.__name__}()"
            )
    return tuple(values)
