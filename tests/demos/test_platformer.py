import math

import pytest

from ecs_engine import Assets, assets
from ecs_engine.components import (
    AABB,
    Ambient,
    Animator,
    Body,
    Controller,
    Health,
    Markers,
    Sprite,
    Text,
    Transform,
    Velocity,
)
from ecs_engine.demos import platformer
from ecs_engine.demos.platformer.cave import DAY, NIGHT
from ecs_engine.demos.platformer.enemies import Enemy
from ecs_engine.demos.platformer.game import Cast
from ecs_engine.demos.platformer.hero import HEARTS, Hero
from ecs_engine.demos.platformer.hook import SHORTEST_CHAIN, Hook, Link, Ring, way_to
from ecs_engine.demos.platformer.level import Checkpoint, Coin, Crate, Heart, Lift, Sign
from ecs_engine.demos.screens import GameOver
from ecs_engine.events import Hit, MarkerTriggered, PlaySound
from ecs_engine.systems import standard_systems, teleport
from ecs_engine.testing import Sandbox
from tests.demos.playthrough import play_through

ART = Assets(assets.FOLDER)


class Game(Sandbox):
    def __init__(self):
        super().__init__(standard_systems(), ART)
        platformer.build(self)
        self.hero = self.resource(Cast).hero
        self.fox, self.place, self.body, self.moves, self.animator, self.health = (
            self.get(self.hero, kind) for kind in (Hero, Transform, Body, Controller, Animator, Health)
        )
        self.run(2)
        self.clear_recorded()

    def go(self, column, height):
        """Put the hero somewhere, in tiles from the map's lower left corner."""
        teleport(self, self.hero, (column * 16, height * 16))
        self.run(2)

    def go_to(self, entity, right=0, up=0):
        place = self.get(entity, Transform)
        self.go((place.x + right) / 16, (place.y + up) / 16)

    def all(self, kind):
        return self.entities(kind).tolist()

    def heard(self, name):
        return sum(sound.file == f"sounds/{name}.wav" for sound in self.recorded(PlaySound))


@pytest.fixture
def game():
    with Game() as world:
        yield world


@pytest.fixture
def dust(monkeypatch):
    """Where the hero's feet have raised dust."""
    places = []
    monkeypatch.setattr(platformer.hero, "burst", lambda world, effect, count, place: places.append(place))
    return places


def test_each_footstep_raises_dust_under_the_foot_and_makes_a_sound(game, dust):
    game.run(seconds=1, holding="right")
    steps = [event.position for event in game.recorded(MarkerTriggered)]
    assert dust == steps and len(steps) == game.heard("footstep") == 4
    assert all(y == pytest.approx(game.place.y) for _, y in dust)


def test_a_footstep_in_the_air_raises_no_dust(game, dust):
    game.input.press("right")
    game.input.press("jump")
    game.run(2)
    game.emit(MarkerTriggered(game.hero, "footstep", "foot", 0, (0, 0)))
    game.run_until(lambda: game.get(game.hero, Velocity).y < -200)
    assert not dust and not game.heard("footstep")
    game.run_until(lambda: game.body.grounded)
    assert dust == [(game.place.x, game.place.y)]


def test_the_clips_follow_a_run_and_a_jump(game):
    clips = []
    for steps, held in ((5, []), (5, ["left"]), (50, ["jump"]), (5, ["down"])):
        for _ in range(steps):
            game.run(1, holding=held)
            if clips[-1:] != [game.animator.clip]:
                clips.append(game.animator.clip)
    assert clips == ["idle", "walk", "idle", "jump", "fall", "idle", "crouch"]
    assert game.get(game.hero, Sprite).flip_x


def test_a_gamepad_runs_jumps_attacks_and_throws_the_hook(game):
    start = game.place.x
    game.run(8, holding=["pad:left_stick_right", "pad:a", "pad:x", "pad:b"])
    assert game.place.x > start and not game.body.grounded
    assert game.animator.clip == "attack" and game.get(game.hero, Hook).length > 0


@pytest.mark.parametrize(("column", "height", "way"), [(29, 6, "right"), (33, 4, "left")])
def test_the_hero_keeps_to_a_slope(game, column, height, way):
    game.go(column, height)
    for _ in range(32):
        game.run(1, holding=way)
        assert game.body.grounded
    assert abs(game.place.y - height * 16) == pytest.approx(32)


def test_planks_hold_until_down_and_jump_are_pressed(game):
    game.go(69.5, 8)
    game.run(20, holding="down")
    assert game.place.y == pytest.approx(128)
    game.run(40, holding=["down", "jump"])
    assert game.place.y == pytest.approx(48) and not game.heard("jump")


def test_the_crawlway_admits_only_the_low_box_and_keeps_it_low(game):
    game.go(76, 3)
    game.run(30, holding="right")
    assert game.place.x == pytest.approx(77 * 16 - 6, abs=0.1)
    game.run(40, holding=["right", "down"])
    game.run(10, holding="right")
    assert game.animator.clip == "crawl" and game.get(game.hero, AABB).height == 14
    game.run_until(lambda: game.animator.clip == "walk", holding="right")
    assert game.place.x > 87 * 16 and game.get(game.hero, AABB).height == 28


def test_the_cave_is_dark_but_for_its_lights_and_the_day_comes_back_outside(game):
    game.go(104, 3)
    day = game.picture(480, 270)
    game.run(seconds=2)
    assert game.resource(Ambient).color == NIGHT
    night = game.picture(480, 270)
    assert night[255:, :, :3].max() < 70 < day[255:, :, :3].max() and night[200:225, :, :3].max() > 240
    game.go(115, 15)
    game.run(seconds=1)
    assert game.resource(Ambient).color == DAY


def test_the_hero_slides_down_a_wall_and_kicks_off_it(game):
    game.go(110.6, 10)
    game.run(20, holding="right")
    velocity = game.get(game.hero, Velocity)
    assert game.animator.clip == "wall_slide" and velocity.y == -game.moves.wall_slide_speed
    game.run(3, holding=["right", "jump"])
    assert velocity.x < 0 < velocity.y


def test_the_climb_clip_plays_only_while_the_hero_moves_on_a_ladder(game):
    game.go(168.5, 5)
    game.run(20, holding="up")
    game.run(2)
    height, frame = game.place.y, game.animator.frame
    game.run(20)
    assert (game.animator.clip, game.place.y, game.animator.frame) == ("climb", height, frame)
    game.run(60, holding="up")
    assert game.body.grounded and game.place.y == pytest.approx(144)


@pytest.mark.parametrize("index", [0, 1])
def test_a_lift_carries_its_rider_to_the_far_end(game, index):
    entity = game.all(Lift)[index]
    lift = game.get(entity, Lift)
    game.go_to(entity)
    end = pytest.approx((lift.x + lift.right, lift.y + lift.up), abs=0.1)
    game.run_until(lambda: (game.place.x, game.place.y) == end)
    assert game.body.ground == entity


def test_a_crate_pushed_into_the_pond_comes_back(game):
    [crate] = game.all(Crate)
    place = game.get(crate, Transform)
    home = place.x, place.y
    game.go_to(crate, right=20)
    game.run_until(lambda: place.y < 60, holding="left")
    game.run_until(lambda: game.get(crate, Body).grounded and place.y > 60)
    assert (place.x, place.y) == pytest.approx(home)


def test_a_coin_is_counted_and_a_heart_waits_until_it_is_needed(game):
    coin, heart = game.all(Coin)[0], game.all(Heart)[0]
    game.go_to(coin, right=-8, up=-8)
    assert not game.alive(coin) and game.get(game.resource(Cast).coins, Text).text.startswith("1 / ")
    game.go_to(heart, up=-8)
    assert game.alive(heart)
    game.go(5, 4)
    game.health.current = 2
    game.go_to(heart, up=-8)
    assert not game.alive(heart) and game.health.current == 3


def test_a_sign_shows_its_words_only_while_the_hero_is_near(game):
    sign = game.all(Sign)[1]
    game.go_to(sign, up=-36)
    game.run(20)
    assert game.get(sign, Text).alpha == 1
    game.go(5, 4)
    game.run(20)
    assert game.get(sign, Text).alpha == 0


def test_spikes_take_one_heart_and_throw_the_hero_back(game):
    game.go(90, 3)
    game.run_until(Hit, holding="right")
    hit_at = game.place.x
    game.run(15, holding="right")
    assert game.animator.clip == "hurt" and game.place.x < hit_at
    hearts = [game.get(heart, Sprite).sheet for heart in game.resource(Cast).hearts]
    assert hearts == ["ui/heart_full.png"] * (HEARTS - 1) + ["ui/heart_empty.png"]


def test_water_takes_a_heart_and_sends_the_hero_to_the_last_checkpoint(game):
    checkpoint = game.all(Checkpoint)[0]
    game.go_to(checkpoint)
    game.go(45, 4)
    game.run(seconds=2)
    assert game.get(checkpoint, Animator).clip == "on" and game.health.current == HEARTS - 1
    assert game.place.x == game.get(checkpoint, Transform).x and game.body.grounded


def test_enemies_keep_to_their_beats(game):
    starts = {entity: game.get(entity, Transform).y for entity in game.all(Enemy)}
    game.run(seconds=12)
    for entity, (enemy, place) in game.query(Enemy, Transform):
        assert abs(place.x - enemy.home_x) < enemy.roam + 2 and abs(place.y - starts[entity]) <= 32


def test_the_blade_defeats_a_beetle_even_if_the_button_is_hammered(game):
    beetle = game.all(Enemy)[0]
    game.go_to(beetle, right=-34)
    for _ in range(30):
        game.input.tap("attack")
        game.run(2)
    assert game.recorded(Hit) == [Hit(game.hero, beetle, 1)] and not game.alive(beetle)


def test_landing_on_a_beetle_defeats_it_and_bounces(game):
    beetle = game.all(Enemy)[0]
    game.go_to(beetle, up=24)
    game.run_until(Hit)
    game.run(8)
    assert game.recorded(Hit) == [Hit(game.hero, beetle, 1)] and game.get(game.hero, Velocity).y > 0


def test_the_last_heart_plays_the_death_once_and_loses_the_game(game):
    game.health.current = 1
    game.go_to(game.all(Enemy)[0], right=-20)
    game.run_until(GameOver)
    game.run(seconds=1, holding=["right", "attack", "hook"])
    assert [ending.won for ending in game.recorded(GameOver)] == [False]
    assert game.animator.clip == "death" and game.animator.finished


def chain(game):
    return [
        (place.x, place.y) for _, (_, place, sprite) in game.query(Link, Transform, Sprite) if sprite.visible
    ]


def test_the_chain_runs_from_the_hand_to_the_ring_and_bears_the_hero(game):
    game.go(176, 9)
    game.run(seconds=3, holding="hook")
    ring = game.all(Ring)[0]
    links, target = chain(game), game.get(ring, Transform)
    assert math.dist(links[0], game.get(game.hero, Markers).points["hand"]) <= 5
    assert links[-1] == pytest.approx((target.x, target.y))
    assert math.hypot(*way_to(game, game.hero, ring)) == pytest.approx(SHORTEST_CHAIN, abs=1)
    game.run(12)
    assert not game.fox.swinging and not chain(game)


def test_a_hook_with_no_ring_in_reach_comes_back(game):
    game.run(5, holding="hook")
    assert chain(game)
    game.run(20, holding="hook")
    assert not chain(game) and game.body.grounded


def test_a_restored_swing_goes_on_as_it_did(game):
    game.go(176, 9)
    game.run(20, holding="hook")
    snapshot = game.snapshot()
    game.run(40, holding="hook")
    first = game.state_hash()
    game.restore(snapshot)
    game.run(40, holding="hook")
    assert game.state_hash() == first


def test_a_scripted_run_reaches_the_flag_and_replays_in_a_fresh_process(tmp_path):
    assert "You made it!" in play_through(platformer, platformer.bot, tmp_path, limit=4000)
