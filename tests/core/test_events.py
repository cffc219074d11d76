import gc
from dataclasses import dataclass

import pytest

from ecs_engine import Phase, World
from tests.core.test_world import Calls


@dataclass(frozen=True)
class Ping:
    number: int = 0


def ping(world):
    world.emit(Ping())
    world.step()


def test_an_unreferenced_lambda_still_fires():
    world, heard = World(), []
    world.on(Ping, lambda event: heard.append(event))
    gc.collect()
    ping(world)
    assert heard == [Ping()]


def test_an_unsubscribed_method_does_not_fire():
    world, heard = World(), []
    unsubscribe = world.on(Ping, heard.append)
    unsubscribe()
    unsubscribe()
    ping(world)
    assert heard == []


def test_a_handler_that_leaves_does_not_disturb_the_others():
    world, heard = World(), []
    world.on(Ping, lambda _: heard.append("A"))
    leave = world.on(Ping, lambda _: (heard.append("B"), leave()))
    world.on(Ping, lambda _: heard.append("C"))
    ping(world)
    ping(world)
    assert "".join(heard) == "ABCAC"


def test_events_last_one_step():
    world = World()
    ping(world)
    assert world.events(Ping) == [Ping()]
    world.step()
    assert world.events(Ping) == []


@pytest.mark.parametrize(("phase", "seen"), [(Phase.INPUT, [[], [0], [1]]), (Phase.LATE, [[0], [1], [2]])])
def test_a_system_sees_each_event_once_whether_it_runs_before_or_after_the_sender(phase, seen):
    reads = []
    reader = Calls(lambda world: reads.append([event.number for event in world.events(Ping)]), phase)
    world = World([Calls(lambda world: world.emit(Ping(world.steps))), reader])
    for _ in range(3):
        world.step()
    assert reads == seen


def test_handlers_that_answer_each_other_for_ever_are_stopped():
    world = World()
    world.on(Ping, world.emit)
    with pytest.raises(RuntimeError, match="keep answering Ping"):
        ping(world)
