from ecs_engine.demos.brawler import make_app

make_app().run()
