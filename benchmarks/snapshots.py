"""What a snapshot and a restore cost, counted in steps of the same world."""

from collections.abc import Callable
from statistics import median

from benchmarks import crowd, sprites
from benchmarks.report import Row, Study, figure
from benchmarks.trial import Scene, Trial
from benchmarks.workers import Side, alternate, scaled
from ecs_engine import World

ACTIONS = "step", "snapshot", "restore"
WORLDS: dict[str, tuple[Callable[..., World], Callable[[int], Scene]]] = {
    "Bouncing discs": (crowd.build, crowd.describe),
    "Moving, animated sprites": (sprites.build, sprites.describe),
}


def rewinding(build: Callable[..., World], scene: Scene, action: str) -> Trial:
    """Each sample follows a step. The outcome says whether a restore brings the first state back."""
    world = build(**scene)
    world.step()
    first, digest = world.snapshot(), world.state_hash()

    def outcome() -> bool:
        world.step()
        changed = world.state_hash() != digest
        world.restore(first)
        return changed and world.state_hash() == digest

    work: list[Callable[[], object]] = [world.step, world.snapshot, lambda: world.restore(first)]
    return Trial(work[ACTIONS.index(action)], outcome, before=world.step)


def rows(effort: float) -> list[Row]:
    table = []
    for title, (build, describe) in WORLDS.items():
        scenes = [{"build": build, "scene": describe(10_000), "action": action} for action in ACTIONS]
        results = alternate([(Side(rewinding), scene) for scene in scenes], scaled(200, effort))
        assert all(result.outcome for result in results), "a restore did not bring the state back"
        step, *others = (median(result.seconds) for result in results)
        table.append((title, figure(step * 1000), *(figure(other / step) for other in others)))
    return table


SNAPSHOTS = Study("snapshots", ("10,000 entities", "Step, ms", "Snapshot, steps", "Restore, steps"), rows)
