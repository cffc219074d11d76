import gc
import weakref

import pytest

from ecs_engine.core.garbage import collecting_rarely


class Loop:
    def __init__(self):
        self.me = self


@pytest.mark.parametrize("threshold", [0, 700, 10**6])
def test_a_programs_own_thresholds_are_kept(threshold, request):
    usual = gc.get_threshold()
    request.addfinalizer(lambda: gc.set_threshold(*usual))
    gc.set_threshold(threshold)
    chosen = gc.get_threshold()
    with pytest.raises(KeyError), collecting_rarely():
        inside = gc.get_threshold()[0]
        raise KeyError
    assert gc.get_threshold() == chosen
    assert inside >= threshold and bool(inside) == bool(threshold)


def test_garbage_made_meanwhile_can_still_be_collected():
    with collecting_rarely():
        loop = weakref.ref(Loop())
    gc.collect()
    assert loop() is None


def test_what_a_program_froze_stays_frozen(request):
    request.addfinalizer(gc.unfreeze)
    gc.freeze()
    with collecting_rarely():
        pass
    assert gc.get_freeze_count()
