"""A tiny game. tests/fixtures/version_1.replay was recorded in it, so it must not change.

It uses whole numbers, halves and its own systems alone, so its hashes are the same on every platform.
"""

from ecs_engine.core.component import component
from ecs_engine.core.system import System
from ecs_engine.core.world import World


@component
class Pawn:
    x: float = 0
    jumps: int = 0
    clicked_at: float = 0


class Rule(System):
    """Calls a function with the world in each step."""

    def __init__(self, rule):
        self.rule = rule

    def process(self, dt):
        self.rule(self.world)


def title():
    return World([Rule(lambda world: world.input.pressed("confirm") and world.scenes.switch(level))])


def level(speed=2):
    def move(world):
        pawn = world.get(1, Pawn)
        pawn.x += speed * world.input.axis("move_x")
        pawn.jumps += world.input.pressed("jump")
        if world.input.pressed("mouse:left"):
            pawn.clicked_at = world.input.mouse[0]
        if world.input.pressed("pause"):
            world.scenes.push(pause)

    world = World([Rule(move)])
    world.spawn(Pawn())
    return world


def pause():
    return World([Rule(lambda world: world.input.pressed("pause") and world.scenes.pop())])


def play_through():
    """A bot for 40 steps, which ends at Pawn(x=25, jumps=2, clicked_at=120)."""
    script = {
        3: lambda input: input.tap("key:enter"),
        6: lambda input: input.press("key:right"),
        8: lambda input: input.tap("pad:a"),
        12: lambda input: input.tap("pause"),
        20: lambda input: input.tap("pause"),
        24: lambda input: (input.release("key:right"), input.set_axis("move_x", 0.5)),
        29: lambda input: (input.set_axis("move_x", 0), input.move_mouse(120, 45), input.tap("mouse:left")),
        33: lambda input: input.tap("jump"),
    }
    steps = iter(range(1, 41))

    def bot(world):
        step = next(steps)
        if step in script:
            script[step](world.input)
        if step == 40:
            world.scenes.quit()

    return bot
