"""The engine's side of each benchmark, tiny and untimed."""

import numpy as np
import pytest

from benchmarks import frames, lights, scale, snapshots, soak, sprites, storage
from benchmarks.__main__ import PAGE
from benchmarks.catalog import RACES, STUDIES
from benchmarks.report import heading, update_table
from benchmarks.workers import Side, alternate, steps_taken
from tests.drawing import offscreen

SIZE, STEPS = 20, 120


def need_gl():
    offscreen(1, 1, "gl").close()


def scene_for(race):
    if race in (sprites.DRAW_GL, lights.LIGHTS, lights.SHADOWS):
        need_gl()
    # The check wants shadows on a share of the whole floor, which takes all the lights.
    return race.describe(race.size if race is lights.SHADOWS else SIZE)


@pytest.mark.parametrize("race", RACES, ids=lambda race: race.name)
def test_the_engine_passes_each_race_s_check(race):
    scene = scene_for(race)
    race.check(scene, STEPS, race.engine(**scene).run(STEPS))


@pytest.mark.parametrize("race", RACES, ids=lambda race: race.name)
def test_a_side_that_does_nothing_fails_the_check(race):
    scene = scene_for(race)
    outcome = race.engine(**scene).run(0)
    with pytest.raises((AssertionError, ValueError)):
        race.check(scene, STEPS, outcome)


def test_workers_run_both_sides_for_the_same_steps():
    race, scene = storage.CHURN, storage.CHURN.describe(SIZE)
    for result in alternate([(Side(race.engine), scene), (race.peer, scene)], 20):
        assert len(result.seconds) == 20
        race.check(scene, steps_taken(20), result.outcome)


@pytest.mark.parametrize(("maker", "describe"), scale.LAYOUTS.values(), ids=scale.LAYOUTS)
def test_every_layout_moves(maker, describe):
    trial = maker(**describe(SIZE))
    before, after = np.array(trial.run(0)), np.array(trial.run(5))
    assert (before[:, :2] != after[:, :2]).any(axis=1).all()


@pytest.mark.parametrize("action", snapshots.ACTIONS)
@pytest.mark.parametrize(("build", "describe"), snapshots.WORLDS.values(), ids=snapshots.WORLDS)
def test_rewinding_brings_the_state_back(build, describe, action):
    assert snapshots.rewinding(build, describe(SIZE), action).run(2)


def test_prepared_frames_draw_what_they_should():
    need_gl()
    scene = sprites.describe(SIZE)
    sprites.check_picture(scene, 3, frames.prepared_sprites(**scene).run(3))


@pytest.mark.parametrize(("maker", "steps"), [(frames.map_loads, 2), (frames.map_frames, 20)])
def test_the_map_is_drawn_and_walked_on(tmp_path, maker, steps):
    need_gl()
    assert maker(tmp_path, frames.write_map(tmp_path, 100)).run(steps)


def test_a_short_soak_reloads_changes_scene_and_keeps_its_gl_objects():
    need_gl()
    readings = soak.soak(1250).outcome()
    assert (readings[-1].reloads, readings[-1].scenes) == (5, 2)
    assert readings[-1].gl_objects == readings[0].gl_objects


def test_the_page_has_a_table_for_every_benchmark():
    assert all(heading(study.columns) in PAGE.read_text("utf-8") for study in STUDIES)


def test_new_results_replace_their_own_rows_only():
    page = "Text\n\n| A | B |\n|---|---|\n| x | 1 |\n| y | 2 |\n\nMore\n"
    assert update_table(page, ("A", "B"), [("x", "3")]) == page.replace("1", "3")
