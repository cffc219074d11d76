"""What the release cd66cca stored and offered, and tests that today's engine still honours it.

The files in data/ and art/, and the worlds in scenes.py, belong to that release: never write them again to
make a test pass. The tests use public names only, so they hold whatever becomes of the engine's inside.
"""
