"""What materials and a second view add to the processor's share of a frame."""

from statistics import median
from typing import Any

from benchmarks import sprites
from benchmarks.frames import prepare
from benchmarks.report import Row, Study, figure, milliseconds
from benchmarks.trial import Trial
from benchmarks.workers import Side, alternate, scaled, steps_taken
from ecs_engine import Renderer
from ecs_engine.components import Camera, Material, Sprite, Transform
from ecs_engine.systems import RenderSystem

COUNT = 20_000
CASES = {
    "plain": f"{COUNT:,} moving, animated sprites",
    "split": "The same on a split screen",
    "materials": "The same, each with a Material",
}


def prepared(case: str, **scene: Any) -> Trial:
    """Every case draws the same picture."""
    world, renderer = sprites.build(**scene), Renderer.offscreen(*sprites.SCREEN, backend="gl")
    world.add_system(RenderSystem(renderer))
    width, height = sprites.SCREEN
    if case == "split":
        for left in (0, width / 2):
            world.spawn(
                Transform(left + width / 4, height / 2), Camera(viewport=(left, 0, width / 2, height))
            )
    if case == "materials":
        for entity in list(world.entities(Sprite)):
            world.add(entity, Material("grade"))  # With its defaults, it changes nothing.

    def outcome() -> bytes:
        with renderer:
            world.render()
            return renderer.pixels().tobytes()

    def before() -> None:
        world.step()
        glFinish()

    from OpenGL.GL import glFinish  # It binds to the context that is current.

    return Trial(lambda: prepare(world, 0.5), outcome, before=before)


def rows(effort: float) -> list[Row]:
    scene, samples = sprites.describe(COUNT), scaled(200, effort)
    results = alternate([(Side(prepared), {**scene, "case": case}) for case in CASES], samples)
    for result in results:
        sprites.check_picture(scene, steps_taken(samples), result.outcome)
    plain = median(results[0].seconds)
    return [
        (title, milliseconds(result.seconds), f"{figure(median(result.seconds) / plain)}x")
        for title, result in zip(CASES.values(), results, strict=True)
    ]


VIEWS = Study("views", ("Frame", "Prepare and upload, ms", "Against the first"), rows)
