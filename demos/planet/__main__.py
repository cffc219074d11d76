from ecs_engine.demos.planet import make_app

make_app().run()
