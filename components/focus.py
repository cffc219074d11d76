"""Where the player is among the widgets."""

from dataclasses import dataclass


@dataclass
class Focus:
    """A resource: the widget that keys and pads work, or 0, and whose those are. A game may assign it."""

    entity: int = 0
    player: int = 1


@dataclass
class Interaction:
    """A resource that only the WidgetSystem writes: what the player is in the middle of."""

    focused: int = 0
    """The focus as the last step left it."""
    focus_root: int = 0
    focus_point: tuple[float, float] = (0, 0)
    """Where that widget was, so that the focus can go to a neighbour if it goes."""
    interrupted: tuple[int, ...] = ()
    """The widgets that lost the focus to a modal, oldest first."""
    pointing: bool = False
    """Whether the mouse was used more lately than keys or a pad."""
    modal: int = 0
    """The foremost, as the step began."""
    covered: bool = False
    """Whether the mouse is over a widget, or a modal is open."""
    hovered: int = 0
    dragged: int = 0
    """The widget on which the mouse went down."""
    grip: float | None = None
    """While a scroll bar is dragged: the pixels from the top of its thumb to the mouse."""
    confirmed: int = 0
    """The widget on which "confirm" went down, while it is held."""
    pushed: int = 0
    """The widget that is drawn pushed in."""
    explained: int = 0
    """The widget whose tooltip is due."""
    explained_since: float = 0
    edited: int = 0
    """The field that has the caret."""
    edited_at: float = 0
    clicked_at: float | None = None
    keyboard: int = 0
    """The panel of the on-screen keyboard."""
    held_for: tuple[float, float] = (0, 0)
    """Seconds towards the next repeat of a direction, across and down."""
    taken: tuple[str, ...] = ()
    """The actions and controls that are kept from the game until they are released."""
