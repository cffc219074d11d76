"""XML, with limits on what a small file can ask for."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_DEPTH


def parse_xml(
    text: str, name: str, max_elements: int | None = None, lines: dict[Element, int] | None = None
) -> Element:
    """Return the root of the XML file `name`, and put each element's line in `lines`.

    Tags lose their namespace prefixes.
    """
    builder, parser = TreeBuilder(), expat.ParserCreate()
    body = text.lstrip()
    first_line = text.count("\n", 0, len(text) - len(body))
    depth = count = 0

    def refuse(problem: str) -> AssetError:
        return AssetError(f"{name}, line {first_line + parser.CurrentLineNumber}: {problem}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > MAX_DEPTH:
            raise refuse(f"<{tag}> is nested more than {MAX_DEPTH} deep")
        if max_elements is not None and count > max_elements:
            raise refuse(f"there are more elements, but the limit is {max_elements:,}")
        element = builder.start(tag.rpartition(":")[2], attributes)
        if lines is not None:
            lines[element] = first_line + parser.CurrentLineNumber

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2])

    def doctype(root: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        # Old files name a DTD, which is never fetched. Declarations are where entities that expand are made.
        if has_declarations:
            raise refuse("<!DOCTYPE> declares entities or defaults, which art tools never write. Remove it.")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise refuse(f"the XML is cut short or damaged ({expat.ErrorString(error.code)})") from None
    return builder.close()
