from ecs_engine.demos.platformer import make_app

make_app().run()
