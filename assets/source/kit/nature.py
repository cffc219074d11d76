"""Plants, rocks and clouds, for any game that is set outdoors."""

from ecs_engine.assets.source.kit.canvas import Canvas, shifted, sprite
from ecs_engine.assets.source.kit.noise import scatter, white
from ecs_engine.assets.source.kit.palette import Ink

Blob = tuple[float, float, float]


def foliage(canvas: Canvas, blobs: list[Blob], ink: Ink) -> None:
    """Round clumps of leaves, each (x, y, radius), from back to front."""
    for seed, (x, y, radius) in enumerate(blobs):
        clump = canvas.oval(x, y, radius)
        canvas.fill(shifted(clump, 0, 1) & canvas.painted, ink.shade.shade)
        canvas.ball(x, y, radius, radius, ink)
        for left, top in scatter(int(radius * radius / 7), 2 * radius, 2 * radius, seed):
            leaf = canvas.rect(x - radius + left, y - radius + top, 2, 1) & clump
            canvas.fill(leaf, ink.light if top < radius * 0.8 else ink.shade if top < radius * 1.5 else ink)


def tree(leaves: Ink, fruit: Ink | None = None) -> Canvas:
    canvas = Canvas(44, 52)
    trunk = canvas.polygon((19, 25), (25, 25), (25, 46), (29, 52), (15, 52), (19, 46))
    canvas.solid(
        trunk | canvas.stroke(1.4, (22, 39), (31, 30)) | canvas.stroke(1.4, (22, 36), (13, 29)), Ink.CLAY, 2
    )
    canvas.fill(canvas.rect(21, 41, 1, 5) | canvas.rect(19, 48, 1, 3), Ink.BROWN)
    foliage(canvas, [(22, 12, 11), (11, 19, 9), (33, 19, 9), (16, 25, 8), (28, 25, 8), (22, 19, 7)], leaves)
    if fruit:
        for x, y in ((9, 21), (18, 9), (29, 13), (35, 22), (23, 25), (15, 28)):
            canvas.solid(canvas.oval(x, y, 1.8), fruit)
    return canvas.outlined()


def pine(height: int, ink: Ink) -> Canvas:
    width = height // 4 * 2 + 4
    canvas, middle, tiers = Canvas(width, height), width / 2, max(4, height // 13)
    canvas.solid(canvas.rect(middle - 2, height / 2, 4, height), ink.shade)
    for tier in reversed(range(tiers)):
        base, reach = (height - 7) * (tier + 1.6) / (tiers + 0.6), (middle - 1) * (tier + 1.6) / (tiers + 0.6)
        tip = middle, max(1, base - 2.3 * height / tiers)
        bough = canvas.polygon(tip, (middle + reach, base), (middle, base + 2), (middle - reach, base))
        bough &= ~((canvas.column % 4 == tier % 4) & ~shifted(bough, 0, -1))
        canvas.fill(shifted(bough, 0, 2) & canvas.painted, ink.shade)
        canvas.fill(bough, ink)
        canvas.fill(bough & (canvas.x > middle + reach / 3 + canvas.row % 3), ink.shade)
        canvas.fill(bough & ~shifted(bough, 1, 0), ink.light)
    return canvas


def bush(width: int) -> Canvas:
    canvas = Canvas(width, 16)
    lower = [(x, 13, 5) for x in range(6, width - 5, 5)]
    foliage(canvas, [*((x, 8, 6) for x in range(11, width - 8, 9)), *lower], Ink.GREEN)
    return canvas.outlined(Ink.PINE)


def flower(petals: Ink) -> Canvas:
    canvas = Canvas.parse("""
        .........
        ...www...
        ..wwwww..
        ..wwyww..
        ..wwwww..
        ...www...
        ....G....
        .LG.G....
        ..GGG.GL.
        ....GGG..
        ....M....
    """)
    centre = canvas.where(Ink.GOLD)
    canvas.solid(canvas.where(Ink.WHITE) | centre, petals, shiny=False)
    canvas.fill(centre, Ink.BROWN if petals is Ink.GOLD else Ink.GOLD)
    return canvas.outlined(Ink.PINE)


def tuft() -> Canvas:
    return Canvas.parse("""
        ....L......
        L...L...L..
        .L..GL..L.L
        .GL.GL.LG.G
        ..GLMGLGMG.
        ..MGMMGMMM.
    """)


def mushroom(cap: Ink) -> Canvas:
    canvas = sprite("""
        ...rrrr...
        .rwwrrrrr.
        rrwwrrrwrr
        rrrrrrrrrr
        rwrrrwrrrr
        ...taat...
        ...aqqa...
        ...aqqa...
    """)
    spots = canvas.where(Ink.WHITE)
    canvas.solid(canvas.where(Ink.RED) | spots, cap)
    canvas.fill(spots, Ink.WHITE)
    return Canvas.of(canvas.pixels[:-1])


def rock(width: int, height: int) -> Canvas:
    canvas = Canvas(width, height)

    def facet(ink: Ink, *corners: tuple[float, float]) -> None:
        canvas.fill(canvas.polygon(*((1 + u * (width - 2), 1 + v * (height - 1)) for u, v in corners)), ink)

    facet(Ink.SLATE, (0, 1), (0.05, 0.5), (0.3, 0), (0.7, 0.05), (0.95, 0.5), (1, 1))
    facet(Ink.STEEL, (0.05, 0.85), (0.05, 0.5), (0.3, 0), (0.7, 0.05), (0.7, 0.5), (0.5, 0.85))
    facet(Ink.MIST, (0.12, 0.4), (0.3, 0), (0.7, 0.05), (0.5, 0.35))
    return canvas.outlined()


def cloud(width: int, seed: int, ink: Ink = Ink.WHITE, shadow: Ink = Ink.MIST) -> Canvas:
    """A heap of puffs on a flat base."""
    height = width // 3 + 2
    canvas = Canvas(width, height)
    places = (0.42, 0.62, 0.25, 0.78, 0.12, 0.9, 0.5)
    sizes = (0.17, 0.14, 0.12, 0.1, 0.075, 0.06, 0.1)
    for place, size, chance in zip(places, sizes, white(len(places), seed), strict=True):
        radius = width * size * (0.8 + 0.35 * chance)
        x, y = width * place, height - radius * 0.65
        canvas.fill(canvas.oval(x, y, radius), shadow)
        canvas.fill(canvas.oval(x, y, radius) & canvas.oval(x - 1.5, y - 2, radius), ink)
    canvas.fill(canvas.painted & (canvas.y > height - 2), shadow)
    return canvas
