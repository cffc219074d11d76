"""The widgets of a dialogue box, and the pages that fit in it."""

from dataclasses import replace

from ecs_engine.components.dialogue import DialogueBox, Say
from ecs_engine.components.focus import Focus
from ecs_engine.components.markup import Markup, TextSpan, joined, spans_of
from ecs_engine.components.placement import Parent
from ecs_engine.components.sprite import Pivot
from ecs_engine.components.widgets import Button, Column, Image, Label, Panel, Row, ScrollArea, TextField
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.layout import TextBlock
from ecs_engine.ui.finding import widget_rect
from ecs_engine.ui.text import frame_named
from ecs_engine.ui.tree import tree_of

MOST_CHOICES_UNSCROLLED = 6


def open_box(world: World, entity: int, say: Say) -> int:
    """Spawn an empty box along the bottom of the screen, and return its root."""
    skin = tree_of(world).skin
    if say.lines < 1 or not say.speed >= 0:
        raise EntityError(f"entity {entity} has a Say, which needs 1 or more lines, and a speed of 0 or more")
    try:
        portrait = say.portrait and Image(say.portrait.partition("#")[0], frame_named(world, say.portrait)[1])
    except AssetError as error:
        raise AssetError(f"entity {entity} has Say.portrait = {say.portrait!r}: {error}") from error
    screen = Column(
        grow=1, align=Pivot.BOTTOM_MIDDLE, padding=skin.padding, gap=skin.scale, modal=True, dim=False
    )
    root = world.spawn(screen)
    header = world.spawn(Parent(root), Row(align=Pivot.BOTTOM_LEFT, stretch=False))
    if say.speaker:
        tag = world.spawn(Parent(header), Panel(padding=skin.inset_x - skin.scale))
        world.spawn(Parent(tag), Label(say.speaker, color=skin.theme.accent, name="speaker"))
    world.spawn(Parent(header), Row(grow=1))
    row = world.spawn(Parent(world.spawn(Parent(root), Panel())), Row(align=Pivot.TOP_LEFT, gap=skin.padding))
    if portrait:
        world.spawn(Parent(row), portrait)
    label = world.spawn(Parent(row), Label(grow=1, name="dialogue"))
    # This holds the box open. The label has no height, so it can grow if the screen or the theme changes.
    corner = world.spawn(Parent(row), Column(align=Pivot.BOTTOM_RIGHT, height=say.lines * skin.line))
    part = skin.part("arrow_right")
    arrow = world.spawn(
        Parent(corner), Row(style="arrow_right", width=part.width, height=part.height, alpha=0)
    )
    world.add(root, DialogueBox(entity, header, label, arrow, say.text))
    return root


def turn_page(world: World, box: DialogueBox, say: Say) -> None:
    """Put as many lines as fit into the label, with none of them shown yet."""
    assert box.rest is not None
    skin, label = tree_of(world).skin, world.get(box.label, Label)
    label.text = ""
    width, height = widget_rect(world, box.label)[2], say.lines * skin.line
    spans, block = spans_of(box.rest), skin.measure(box.rest, wrap=width)
    fitting = max(sum(line.top + skin.line <= height for line in block.lines), 1)
    end = max((max(line.places) + 1 for line in block.lines[:fitting] if line.clusters), default=0)
    following = next((line.start for line in block.lines[fitting:] if line.clusters), None)
    label.text, label.shown = _cut(spans, block, 0, end), 0
    box.rest = None if following is None else _cut(spans, block, following, len(block.clusters))
    box.letters, box.credit = "".join(cluster[0] for cluster in block.clusters[:end]), 0


def offer(world: World, box: DialogueBox, say: Say) -> None:
    """Spawn the choices or the field, above the box."""
    skin = tree_of(world).skin
    panel = world.spawn(Parent(box.header), Panel(padding=skin.inset_x))
    if say.ask:
        row = world.spawn(Parent(panel), Row())
        field = TextField(name=say.name or "answer", max_length=say.max_length)
        box.controls = world.spawn(Parent(row), field), world.spawn(Parent(row), Button("OK"))
    else:
        if len(say.choices) > MOST_CHOICES_UNSCROLLED:
            panel = world.spawn(Parent(panel), ScrollArea())
        box.controls = tuple(world.spawn(Parent(panel), Button(choice)) for choice in say.choices)
    world.resource(Focus).entity = box.controls[0]


def _cut(spans: tuple[TextSpan, ...], block: TextBlock, start: int, end: int) -> Markup:
    pieces = zip(block.clusters[start:end], block.runs[start:end], strict=True)
    return joined(replace(spans[run], text=cluster, field="") for cluster, run in pieces)
