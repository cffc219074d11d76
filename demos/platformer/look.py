"""The order of drawing, and the particles. Lengths are pixels and times are seconds, here and throughout."""

from ecs_engine.components import ParticleEffect

# The map is under layer 0, but for its water, which level.tmx puts over the hero.
PROPS, ENEMIES, HERO, EFFECTS, WORDS = range(5)

DUST = ParticleEffect(
    "platformer/dust.sheet.toml",
    clip="puff",
    life=0.3,
    speed=(0, 14),
    angle=(20, 160),
    alpha=0.8,
    layer=ENEMIES,
)
SPARKLES = ParticleEffect(
    "platformer/sparkle.sheet.toml", clip="twinkle", life=(0.25, 0.5), speed=(30, 90), drag=4, layer=EFFECTS
)
SPLASH = ParticleEffect(
    life=(0.4, 0.7), speed=(80, 190), angle=(65, 115), area=(14, 0), gravity=(0, -600),
    size=(2, 3), colors=((255, 255, 255), (104, 180, 240)), layer=EFFECTS,
)  # fmt: skip
