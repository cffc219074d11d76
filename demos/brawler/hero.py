"""The player's fighter. The built-in Controller walks and jumps; this adds the attacks."""

from ecs_engine import System, World, component
from ecs_engine.components import (
    Animator,
    Body,
    Controller,
    HitSphere,
    Intent,
    Invulnerability,
    PlayerInput,
    Sprite,
)
from ecs_engine.demos.brawler.fighters import FREE, face, play, spawn_fighter
from ecs_engine.demos.brawler.office import Point
from ecs_engine.events import Hit, PlaySound

# A sphere is wider than the fist in it, because depth is hard to judge from above.
BLOWS = (
    HitSphere(9, 6, clip="punch", marker="fist", frames=(1, 2), knockback=45),
    HitSphere(10, 14, clip="uppercut", marker="fist", frames=(1, 2, 3), knockback=150, lift=220),
    HitSphere(10, 10, clip="kick", marker="foot", frames=(2, 3), knockback=200, lift=90),
    HitSphere(10, 12, clip="flying_kick", marker="foot", knockback=220, lift=130),
)
BUFFER = 0.25
"""Seconds for which a press waits for the attack before it to end."""
COMBO_TIME = 0.7
"""Seconds in which the next blow must land to count as part of a combo."""


@component
class Hero:
    wanted: str = ""
    wanted_for: float = 0
    combo: int = 0
    combo_for: float = 0


def bind_controls(world: World) -> None:
    world.input.bind("kick", "key:c", "key:k", "pad:y", "pad:b")


def spawn_hero(world: World, point: Point) -> int:
    bind_controls(world)
    hero = spawn_fighter(world, "hero", point, "staff", 100, *BLOWS)
    steering = Controller(speed=115, jump_height=38), Intent(), PlayerInput()
    for part in (Hero(), *steering, Invulnerability(0.8), Body(mass=3)):
        world.add(hero, part)
    return hero


class HeroSystem(System):
    """Turns the buttons into attacks, and takes the steering away while the hero is busy."""

    def process(self, dt: float) -> None:
        world = self.world
        for entity, (hero, animator, body, player) in world.query(Hero, Animator, Body, PlayerInput):
            self.count_combo(entity, hero, dt)
            self.remember_presses(hero, dt)
            if animator.clip in FREE:
                face(world, entity, world.input.axis("move_x"))
                if hero.wanted_for > 0:
                    play(animator, self.choose_attack(hero, body))
                    hero.wanted_for = 0
            player.enabled = animator.clip in (*FREE, "flying_kick")
            if world.get(entity, Controller).just_jumped:
                world.emit(PlaySound("sounds/jump.wav", volume=0.6))
            blinking = world.get(entity, Invulnerability).remaining % 0.16 > 0.08
            world.get(entity, Sprite).tint = (255, 120, 120) if blinking else (255, 255, 255)

    def count_combo(self, entity: int, hero: Hero, dt: float) -> None:
        hero.combo_for -= dt
        for hit in self.world.events(Hit):
            if hit.attacker == entity:
                hero.combo, hero.combo_for = hero.combo + 1, COMBO_TIME
            elif hit.target == entity:
                hero.combo_for = 0
                self.world.emit(PlaySound("sounds/hurt.wav"))
        if hero.combo_for <= 0:
            hero.combo = 0

    def remember_presses(self, hero: Hero, dt: float) -> None:
        hero.wanted_for -= dt
        for action, clip in (("attack", "punch"), ("kick", "kick")):
            if self.world.input.pressed(action):
                hero.wanted, hero.wanted_for = clip, BUFFER

    def choose_attack(self, hero: Hero, body: Body) -> str:
        if not body.grounded:
            return "flying_kick"
        return "uppercut" if hero.wanted == "punch" and hero.combo % 3 == 2 else hero.wanted
