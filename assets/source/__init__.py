"""The script that draws and synthesises every asset: `python -m ecs_engine.assets.source`."""
