from ecs_engine.demos.horde import make_app

make_app().run()
