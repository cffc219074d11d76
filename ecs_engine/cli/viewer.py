"""`ecs-engine view`: plays a sheet, with its clips, markers, triggers and borders."""

from pathlib import Path

from ecs_engine import App, Assets, Drawing, DrawPass, Phase, Screen, Sheet, System, World
from ecs_engine.components import (
    Animator,
    Lifetime,
    Markers,
    Pivot,
    ScreenAnchor,
    Sprite,
    Text,
    Transform,
    Velocity,
)
from ecs_engine.events import MarkerTriggered
from ecs_engine.systems import standard_systems

SIZE = 640, 360
STAGE_CENTRE, STAGE_SIZE = (390, 190), (470, 260)
TIMELINE_Y = 36
LISTED_CLIPS = 23
BACKGROUND, PANEL, DIM, PAPER = (24, 20, 37), (58, 68, 102), (139, 155, 180), (255, 255, 255)
MARKER, TRIGGER, BORDER = (44, 232, 245), (254, 231, 97), (99, 199, 77)
KEYS = "↑↓ clip    ←→ frame    Space play or pause    X flip    Esc quit"


def make_app(file: Path) -> App:
    world = World(standard_systems(), assets=Assets(file.parent))
    world.add_system(Viewer(file.name))
    world.resource(Screen).background = BACKGROUND
    return App(world, title=file.name, size=SIZE)


class Viewer(System):
    """Shows one sheet, which it looks up on every step so as to follow reloads."""

    phase = Phase.LATE

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def sheet(self) -> Sheet:
        return self.world.assets.sheet(self.name)

    def setup(self) -> None:
        world = self.world
        self.place, self.sprite = Transform(), Sprite(self.name)
        self.animator, self.markers = Animator(next(iter(self.sheet.clips), "")), Markers()
        world.spawn(self.place, self.sprite, self.animator, self.markers)
        self.listing = self._label(Pivot.TOP_LEFT, 8, -24, PAPER)
        self.heading = self._label(Pivot.TOP_LEFT, 8, -6, DIM)
        self.status = self._label(Pivot.BOTTOM_RIGHT, -15, TIMELINE_Y + 8, PAPER)
        self._label(Pivot.BOTTOM_MIDDLE, 0, 6, DIM).text = KEYS
        self.tags: list[int] = []
        self._fit()

    def process(self, dt: float) -> None:
        self._fit()
        self._draw_markers()
        self._draw_timeline()
        self._describe()
        for number, event in enumerate(self.world.events(MarkerTriggered)):
            words = Text(event.name, color=TRIGGER, outline=BACKGROUND, layer=2)
            x, y = event.position
            self.world.spawn(Transform(x, y + 12 * number), Velocity(y=40), words, Lifetime(0.6))
        self._handle_keys()

    def before_step(self) -> None:
        if self.animator.clip not in self._clip_names():
            self.animator.clip = self._clip_names()[0]

    def _label(self, corner: Pivot, x: float, y: float, color: tuple[int, ...]) -> Text:
        text = Text("", color=color)
        self.world.spawn(Transform(x, y), ScreenAnchor(corner), text)
        return text

    def _clip_names(self) -> list[str]:
        return [*self.sheet.clips, ""]

    def _handle_keys(self) -> None:
        pressed, animator, names = self.world.input.pressed, self.animator, self._clip_names()
        if change := pressed("down") - pressed("up"):
            animator.clip = names[(names.index(animator.clip) + change) % len(names)]
        if change := pressed("right") - pressed("left"):
            animator.paused = True
            animator.frame = (animator.frame + change) % len(self.sheet.clip(animator.clip).frames)
        animator.paused ^= pressed("confirm")
        self.sprite.flip_x ^= pressed("attack")
        if animator.finished and not animator.paused:
            animator.restart()
        if pressed("cancel"):
            self.world.scenes.quit()

    def _fit(self) -> None:
        """Scale the clip to fill the stage, with its pivot still, and by a whole number if it is enlarged."""
        frames = [self.sheet.frames[index] for index in self.sheet.clip(self.animator.clip).frames]
        left, top = (max(frame.pivot[axis] for frame in frames) for axis in (0, 1))
        right, bottom = (max(frame.size[axis] - frame.pivot[axis] for frame in frames) for axis in (0, 1))
        scale = min(STAGE_SIZE[0] / (left + right), STAGE_SIZE[1] / (top + bottom))
        scale = min(int(scale), 12) or scale
        self.place.scale_x = self.place.scale_y = scale
        self.sprite.smooth = scale < 1
        self.place.x = round(STAGE_CENTRE[0] + (left - right) / 2 * scale * (-1 if self.sprite.flip_x else 1))
        self.place.y = round(STAGE_CENTRE[1] + (bottom - top) / 2 * scale)
        size = (left + right) * scale, (top + bottom) * scale
        self.world.resource(Drawing).box(STAGE_CENTRE, size, PANEL, filled=True, layer=-1)

    def _draw_markers(self) -> None:
        drawing, x, y = self.world.resource(Drawing), self.place.x, self.place.y
        drawing.line((x - 5, y), (x + 5, y), PAPER)
        drawing.line((x, y - 5), (x, y + 5), PAPER)
        self._draw_borders()
        for corners in self.markers.rects.values():
            for number, corner in enumerate(corners):
                drawing.line(corners[number - 1], corner, MARKER, layer=1)
        while self.tags:
            self.world.despawn(self.tags.pop())
        for name, (x, y) in self.markers.points.items():
            drawing.circle((x, y), 2.5, MARKER, filled=True, layer=1)
            tag = Text(name, color=MARKER, outline=BACKGROUND, pivot=Pivot.MIDDLE_LEFT, layer=2)
            self.tags.append(self.world.spawn(Transform(x + 6, y), tag))

    def _draw_borders(self) -> None:
        """The four lines along which a nine-patch is cut."""
        frame = self.sheet.frames[self.sheet.clip(self.animator.clip).frames[self.animator.frame]]
        if not frame.borders:
            return
        (width, height), (left, top, right, bottom) = frame.size, frame.borders
        place, across = self.place, self.place.scale_x * (-1 if self.sprite.flip_x else 1)
        xs = [place.x + (x - frame.pivot[0]) * across for x in (0, left, width - right, width)]
        ys = [place.y - (y - frame.pivot[1]) * place.scale_y for y in (0, top, height - bottom, height)]
        drawing = self.world.resource(Drawing)
        for cut in 1, 2:
            drawing.line((xs[cut], ys[0]), (xs[cut], ys[3]), BORDER, layer=1)
            drawing.line((xs[0], ys[cut]), (xs[3], ys[cut]), BORDER, layer=1)

    def _draw_timeline(self) -> None:
        """A cell for each frame, as wide as its duration, with a dot under those that have triggers."""
        drawing, clip = self.world.resource(Drawing), self.sheet.clip(self.animator.clip)
        x, per_second = STAGE_CENTRE[0] - STAGE_SIZE[0] / 2, STAGE_SIZE[0] / sum(clip.durations)
        for number, (duration, triggers) in enumerate(zip(clip.durations, clip.triggers, strict=True)):
            width, color = duration * per_second, PAPER if number == self.animator.frame else PANEL
            size = max(width - 2, 1), 8
            drawing.box((x + width / 2, TIMELINE_Y), size, color, filled=True, draw_pass=DrawPass.HUD)
            if triggers:
                drawing.circle((x + 3, TIMELINE_Y - 9), 2.5, TRIGGER, filled=True, draw_pass=DrawPass.HUD)
            x += width

    def _describe(self) -> None:
        sheet, names, playing = self.sheet, self._clip_names(), self.animator.clip
        first = max(min(names.index(playing) - LISTED_CLIPS // 2, len(names) - LISTED_CLIPS), 0)
        self.listing.text = "\n".join(
            f"{'▶' if name == playing else '  '} {name[:24] or '(every frame)'}"
            for name in names[first : first + LISTED_CLIPS]
        )
        self.heading.text = f"{self.name}    frames: {len(sheet.frames)}    clips: {len(sheet.clips)}"
        clip, at = sheet.clip(playing), self.animator.frame
        frame = sheet.frames[clip.frames[at]]
        self.heading.text += f"    {frame.name}" if frame.name else ""
        parts = [trigger.name for trigger in clip.triggers[at]]
        parts += [f"frame {at} of {len(clip.frames)}", f"sheet frame {clip.frames[at]}"]
        parts += [f"{frame.size[0]}x{frame.size[1]}", f"{clip.durations[at] * 1000:.0f} ms"]
        self.status.text = "    ".join([*parts, f"plays {clip.repeat}x" if clip.repeat else "loops"])
