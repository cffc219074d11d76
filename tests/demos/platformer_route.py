from ecs_engine.demos.platformer import bot


def Route():
    return bot
