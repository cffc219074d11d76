import json

import numpy as np
import pytest

from ecs_engine import Assets
from ecs_engine.assets import FOLDER
from ecs_engine.components import Ambient, Health, HitSphere, Text, Transform, Velocity
from ecs_engine.demos import horde
from ecs_engine.demos.horde.blows import Number
from ecs_engine.demos.horde.graveyard import HEIGHT, LEVEL, WIDTH
from ecs_engine.demos.horde.hud import MinimapSystem
from ecs_engine.demos.horde.king import KING_COMES, Curse, King
from ecs_engine.demos.horde.monsters import GHOUL, SKELETON, Monster, spawn_monsters
from ecs_engine.demos.horde.upgrades import TOP_RANK, UPGRADES
from ecs_engine.demos.horde.waves import WaveSystem
from ecs_engine.demos.horde.weapons import SPELLBOOK
from ecs_engine.demos.horde.witch import HEALTH, Vigil
from ecs_engine.demos.screens import GameOver, autoplay
from ecs_engine.events import Hit
from ecs_engine.systems import nearest_many, standard_systems, world_position, world_to_screen
from ecs_engine.testing import Sandbox
from tests.demos.playthrough import assert_replays_in_a_fresh_process


@pytest.fixture
def world():
    with Sandbox(standard_systems(), assets=Assets(FOLDER)) as world:
        horde.build(world)
        yield world


@pytest.fixture
def vigil(world):
    return world.resource(Vigil)


def alone_with(world, kind, x, y=0):
    """Stop the waves, and put one monster at an offset from the witch."""

    world.remove_system(WaveSystem)
    place = np.add(world_position(world, world.resource(Vigil).witch), (x, y))
    return spawn_monsters(world, kind, place.reshape(2, 1))[0]


def test_a_scripted_run_kills_gathers_and_levels_up_through_the_cards():
    app, seen, play = horde.make_app(), {}, autoplay(horde.bot)

    def bot(world):
        vigil = seen["vigil"] = world.try_resource(Vigil) or seen.get("vigil")
        if vigil and sum(vigil.ranks.values()) == 2:
            world.scenes.quit()
        play(world)

    app.run(["--headless", "--frames", "1500"], bot=bot)
    assert seen["vigil"].kills >= 5 and seen["vigil"].level == 2 and app.steps < 1500


def test_the_opening_replays(tmp_path):
    app = horde.make_app()
    app.run(["--headless", "--frames", "120", "--record", tmp_path / "run.replay"], bot=autoplay(horde.bot))
    assert_replays_in_a_fresh_process(horde, tmp_path / "run.replay", app.steps)


def test_two_thousand_keep_apart_inside_the_walls_and_the_kings_fall_brings_dawn(world, vigil):
    vigil.time, vigil.level = KING_COMES - 4, 99
    vigil.ranks = dict.fromkeys(UPGRADES, TOP_RANK)
    for _ in range(480):
        horde.bot(world)
        world.step()
    assert len(world.table(Monster)) > 1900 and len(world.table(HitSphere)) > 200
    assert np.median(nearest_many(world, Monster, Monster).distance) > 8
    with world.columns(Transform, Monster) as (at, _):
        assert at.x.min() > 0 and at.x.max() < WIDTH and at.y.min() > 0 and at.y.max() < HEIGHT
    assert len(world.table(Curse))
    world.picture(480, 270)
    assert (world.system(MinimapSystem).picture.pixels[..., 0] == 212).sum() > 300
    [king] = world.entities(King)
    world.emit(Hit(vigil.witch, king, 1e6))
    world.run_until(GameOver)
    [ending] = world.recorded(GameOver)
    assert ending.won and ending.score > 10_000
    assert not len(world.table(Monster)) and min(world.resource(Ambient).color) > 180


@pytest.mark.parametrize("spell", SPELLBOOK)
def test_each_spell_kills_by_itself(world, vigil, spell):
    vigil.ranks = {spell: 3}
    ghoul = alone_with(world, GHOUL, 90)
    world.run_until(lambda: len(world.table(Number)))
    [(_, (_, number))] = world.query(Number, Text)
    assert int(number.text) == world.recorded(Hit)[0].damage
    world.run_until(lambda: not world.alive(ghoul))
    assert vigil.kills == 1


def test_a_gem_flies_to_the_witch(world, vigil):
    alone_with(world, SKELETON, 30)
    world.run_until(lambda: vigil.experience == SKELETON.worth, within=2)


@pytest.mark.parametrize("control", ["mouse:left", "pad:right_stick_up"])
def test_the_player_may_aim_away_from_the_nearest(world, vigil, control):
    world.step()
    x, y = world_position(world, vigil.witch)
    alone_with(world, GHOUL, 120)
    if control == "mouse:left":
        world.input.move_mouse(*world_to_screen(world, (x, y + 50)))
    world.run_until(lambda: len(world.table(HitSphere)), holding=control)
    [(_, (_, flight))] = world.query(HitSphere, Velocity)
    assert flight.y > 220


def test_a_dash_passes_a_monster_unhurt(world, vigil):
    vigil.ranks = {}
    ghoul = alone_with(world, GHOUL, 20)
    world.input.tap("pad:a")
    world.run(20, holding="right")
    assert world.get(vigil.witch, Transform).x > world.get(ghoul, Transform).x + 20
    assert world.get(vigil.witch, Health).current == HEALTH


def test_bites_end_the_night(world, vigil):
    vigil.ranks = {}
    alone_with(world, GHOUL, 20)
    world.run_until(GameOver)
    assert not world.recorded(GameOver)[0].won and len(world.recorded(Hit)) == -(-HEALTH // GHOUL.bite)


def test_the_level_has_the_size_that_the_game_assumes(world):
    level = json.loads((FOLDER / LEVEL.partition("#")[0]).read_text("utf-8"))["levels"][0]
    assert (level["pxWid"], level["pxHei"]) == (WIDTH, HEIGHT)


def keys_of(value, path=""):
    """Every key, with the path of the object that holds it."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in keys_of(item, f"{path}/{key}")} | {
            (path, key) for key in value
        }
    return {found for item in value for found in keys_of(item, path)} if isinstance(value, list) else set()


def test_the_level_has_the_keys_that_the_editor_saves(corpus):
    theirs, ours = (
        keys_of(json.loads(path.read_text("utf-8")))
        for path in (
            corpus / "ldtk/ldtk-samples/Typical_TopDown_example.ldtk",
            FOLDER / "horde/graveyard.ldtk",
        )
    )
    objects = {path for path, _ in ours} - {"/__header__"}
    assert {key for key in ours if key[0] in objects} == {key for key in theirs if key[0] in objects}
