"""Every benchmark, in the order in which it is reported."""

from benchmarks import (
    crowd,
    frames,
    heap,
    horde,
    lights,
    machine,
    navigation,
    physics_costs,
    race,
    rigs,
    scale,
    small_game,
    snapshots,
    soak,
    sprites,
    startup,
    storage,
    walkers,
)
from benchmarks.report import Study

RACES = (
    storage.MOVE,
    storage.CHURN,
    storage.SPAWN,
    storage.QUERY,
    storage.QUERY_AFTER_SPAWN,
    crowd.CROWD,
    heap.HEAP,
    horde.HORDE,
    walkers.WALKERS,
    walkers.FEW_WALKERS,
    sprites.STEP,
    sprites.DRAW_GL,
    sprites.DRAW_SOFTWARE,
    lights.LIGHTS,
    lights.SHADOWS,
    navigation.PATHS,
    navigation.FIGHTERS,
    rigs.RIGS,
)

STUDIES = (
    *(Study(each.name, race.COLUMNS, each.rows) for each in RACES),
    Study("costs", ("Name", "A change in a large world", "Cost", "Must"), physics_costs.rows),
    small_game.CALLS,
    frames.PREPARE,
    frames.MAPS,
    snapshots.SNAPSHOTS,
    scale.SCALE,
    scale.MEMORY,
    startup.START,
    startup.INSTALL,
    soak.SOAK,
    machine.MACHINE,
)
