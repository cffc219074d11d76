import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_engine import World
from ecs_engine.components import Text
from ecs_engine.components.markup import ICON, Markup, TextSpan, filled

GOLD = 255, 215, 0


def test_tags_nest_and_a_bare_slash_closes_the_innermost():
    assert Markup("a[b]b[color=gold][i]c[/]d[/color][/b][icon=k.png#2]").spans == (
        TextSpan("a"),
        TextSpan("b", bold=True),
        TextSpan("c", True, True, GOLD),
        TextSpan("d", True, False, GOLD),
        TextSpan(ICON, icon="k.png#2"),
    )


def test_doubled_signs_stand_for_themselves():
    assert Markup("[[b]] {{x}} ]").spans == (TextSpan("[b] {x} ]"),)


@given(st.text("[]{}/b=icon#", max_size=12) | st.sampled_from(["[/b]", "[icon=x.png]", "{other}"]))
def test_a_value_is_never_read_for_tags_or_fields(name):
    for markup in (Markup("[b]<{name}>[/b]", name=name), filled(Markup("[b]<{name}>[/b]"), {"name": name})):
        assert filled(markup, {"other": 1, "b": 2}).spans == (TextSpan(f"<{name}>", bold=True),)
    assert (name + Markup("!") + name).spans == (TextSpan(f"{name}!{name}"),)


def test_values_take_formats_and_may_be_markup():
    markup = Markup("[color=#ffd700]{gold:,} {what}[/color]", gold=1200, what=Markup("[i]coins[/i]"))
    assert markup.spans == (TextSpan("1,200 ", color=GOLD), TextSpan("coins", italic=True, color=GOLD))
    assert str(markup + Markup("[icon=coin.png]")) == "1,200 coins"


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("ab[u]", r"has \[u\] at place 2, but the tags are"),
        ("[b]x", r"lacks a \[/b\]"),
        ("[b][i]x[/b]", r"the open tag is \[i\]"),
        ("x[/]", "no tag is open"),
        ("[color=glod]x[/]", "a colour is #rrggbb"),
        ("[color={chosen}]x[/]", r"write \[\["),
        ("a { b", "write {{"),
    ],
)
def test_a_faulty_template_is_refused_where_it_is_written(template, message):
    with pytest.raises(ValueError, match=message):
        Markup(template)


def test_markup_is_hashed_and_saved(tmp_path):
    world, later = World(), World()
    markup = Markup("[color=red]a[/][icon=k.png]{name}")
    entity = world.spawn(Text(markup))
    world.save(tmp_path / "slot")
    later.load(tmp_path / "slot")
    assert (later.get(entity, Text).text, later.state_hash()) == (markup, world.state_hash())
    later.get(entity, Text).text = Markup("[color=blue]a[/][icon=k.png]{name}")
    assert later.state_hash() != world.state_hash()
