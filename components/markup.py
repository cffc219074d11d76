"""Rich text: words with colours, emphasis and icons."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

ICON = "\N{OBJECT REPLACEMENT CHARACTER}"
"""The one character that an icon counts as."""

_TOKEN = re.compile(
    r"(?P<words>[^][{}]+|\]\]?|\[\[|\{\{|\}\})|\[(?P<tag>[^][{}]*)\]|\{(?P<field>\w+(?::[^{}]*)?)\}|(?s:.)"
)


@dataclass(frozen=True, slots=True)
class TextSpan:
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    color: tuple[int, ...] | None = None
    icon: str = ""
    """A sheet, or "sheet#frame"."""
    field: str = ""
    """The "name" or "name:format" of a value that has yet to take the place of `text`."""


@dataclass(frozen=True, init=False)
class Markup:
    """Rich text, for wherever words are shown: `Markup("[b]{name}[/b] has [icon=key.png]", name=player)`.

    The tags are `[b]`, `[i]`, `[color=gold]` or `[color=#ffd700]`, and `[icon=sheet#frame]`.
    Only the template is read for tags. A value is shown as it is, so give a player's words as one, and not
    through an f-string. `str()` gives the plain words.
    """

    spans: tuple[TextSpan, ...]

    def __init__(self, template: str, /, **values: object) -> None:
        object.__setattr__(self, "spans", tuple(_merged(_filled(_parsed(template), values))))

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans if not span.icon)

    def __add__(self, other: "str | Markup") -> "Markup":
        return joined([*self.spans, *spans_of(other)])

    def __radd__(self, other: str) -> "Markup":
        return joined([*spans_of(other), *self.spans])


def spans_of(text: str | Markup) -> tuple[TextSpan, ...]:
    if not isinstance(text, str | Markup):
        raise TypeError(f"expected a string or a Markup, but got {text!r}")
    return text.spans if isinstance(text, Markup) else (TextSpan(text),)


def joined(spans: Iterable[TextSpan]) -> Markup:
    markup = object.__new__(Markup)
    object.__setattr__(markup, "spans", tuple(_merged(spans)))
    return markup


def filled(text: str | Markup, values: Mapping[str, object]) -> str | Markup:
    """Put values into the fields that a Markup still has. A string has none."""
    return joined(_filled(text.spans, values)) if isinstance(text, Markup) else text


def _filled(spans: Iterable[TextSpan], values: Mapping[str, object]) -> Iterator[TextSpan]:
    for span in spans:
        name, _, form = span.field.partition(":")
        if not name or name not in values:
            yield span
        elif isinstance(value := values[name], Markup):
            for inner in value.spans:
                bold, italic = inner.bold or span.bold, inner.italic or span.italic
                yield replace(inner, bold=bold, italic=italic, color=inner.color or span.color)
        else:
            yield replace(span, text=format(value, form), field="")


def _merged(spans: Iterable[TextSpan]) -> Iterator[TextSpan]:
    """Join neighbours of one style."""
    for style, group in groupby(
        spans, lambda span: (span.bold, span.italic, span.color, span.icon, span.field)
    ):
        if any(style[3:]):
            yield from group
        else:
            yield TextSpan("".join(span.text for span in group), *style)


def _parsed(template: str) -> list[TextSpan]:
    spans, opened = [], [("", TextSpan(""))]
    for token in _TOKEN.finditer(template):
        innermost, style = opened[-1]
        tag = token["tag"]
        try:
            if words := token["words"]:
                spans.append(replace(style, text=words[0] if words[0] in "[]{}" else words))
            elif token["field"]:
                spans.append(replace(style, text=token[0], field=token["field"]))
            elif tag is None:
                raise ValueError(f"it starts no tag or field. For the sign itself, write {token[0] * 2}")
            elif tag.startswith("/"):
                if not innermost or tag[1:] not in ("", innermost):
                    raise ValueError(f"the open tag is [{innermost}]" if innermost else "no tag is open")
                opened.pop()
            elif tag.startswith("icon=") and tag[5:]:
                spans.append(replace(style, text=ICON, icon=tag[5:]))
            else:
                opened.append((tag.partition("=")[0], _styled(style, tag)))
        except ValueError as error:
            raise ValueError(f"{template!r} has {token[0]} at place {token.start()}, but {error}") from None
    if len(opened) > 1:
        raise ValueError(f"{template!r} lacks a [/{opened[-1][0]}]")
    return spans


def _styled(style: TextSpan, tag: str) -> TextSpan:
    if tag in ("b", "i"):
        return replace(style, bold=style.bold or tag == "b", italic=style.italic or tag == "i")
    if not tag.startswith("color="):
        raise ValueError("the tags are [b], [i], [color=...] and [icon=...]. For a bracket, write [[")
    from PIL import ImageColor

    try:
        red, green, blue, *alpha = ImageColor.getrgb(tag[6:])
    except ValueError:
        red, green, blue, alpha = 0, 0, 0, [0]
    if alpha or max(red, green, blue) > 255:
        raise ValueError("a colour is #rrggbb or a name from CSS, such as gold")
    return replace(style, color=(red, green, blue))
