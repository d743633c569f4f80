"""The profiler's figure: a small plot for each input and output, with a line to drag."""

from collections.abc import Iterator
from itertools import product
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from nndesk.app.panels.axes import Axis, Span
from nndesk.app.panels.marks import Area, Dots, Line, Segments, View, draw_segments
from nndesk.app.studies.profile_fields import SettingField
from nndesk.app.widgets.painting import LEFT, RIGHT, Canvas, around, pen, text_width, tint, wrapped
from nndesk.core.analysis.intervals import level_text
from nndesk.core.analysis.profiles import Curve, Profile, Response
from nndesk.core.analysis.wording import number
from nndesk.core.base.arrays import Vector

if TYPE_CHECKING:
    from nndesk.app.studies.profiler import ProfilerPanel

LINE, SMALL_LINE, FIELD, NOTE_WIDTH = 15, 13, 24, 660
ANSWER, TICKS, GAP = 132, 42, 7  # widths, left of the plots and between them
NARROWEST, WIDEST, LOWEST, HIGHEST = 96, 340, 92, 260  # of a plot
FOOT = 3 * LINE + FIELD + 10  # beneath the plots: ticks, a name of two lines, and the field
MOST_RUG, MOST_LISTED = 300, 8
SURVEYED = 10_000  # samples from which the rug is taken


class ProfileSheet(QWidget):
    """Inputs that do not fit side by side go on in further bands. Only what shows is painted."""

    def __init__(self, panel: "ProfilerPanel") -> None:
        super().__init__()
        self._panel = panel
        self.fields: list[SettingField] = []
        self.axes: dict[str, Axis] = {}  # by response
        self.held: int | None = None  # the input that is being dragged
        self._rugs: list[Vector] = []
        self._columns, self._width, self._height, self._outputs = 1, 1.0, 1.0, 1
        self.setMouseTracking(True)

    def make_fields(self) -> None:
        for field in self.fields:
            field.hide()
            field.deleteLater()
        factors, self.axes, self.held = self._panel.profiler.factors, {}, None
        self.fields = [SettingField(self._panel, k, self) for k in range(len(factors))]
        levels = (np.unique(f.samples[:: len(f.samples) // SURVEYED + 1]) for f in factors)
        self._rugs = [own[:: len(own) // MOST_RUG + 1] for own in levels]

    # Layout

    def arrange(self) -> None:
        inputs, self._outputs = max(len(self.fields), 1), max(len(self._panel.responses), 1)
        room = self.width() - ANSWER - TICKS
        bands = ceil(inputs / max(room // (NARROWEST + GAP), 1))
        self._columns = ceil(inputs / bands)
        self._width = min(max(room / self._columns - GAP, 40), WIDEST)
        listed = max((len(_listed(each)) for each in self._panel.responses), default=0)
        lowest = max(LOWEST, 58 + SMALL_LINE * listed)
        self.setMinimumHeight(bands * (self._outputs * (lowest + GAP) + FOOT) + LINE + GAP)
        self.setMaximumSize(  # so that no blank is saved
            max(ANSWER + TICKS + inputs * (WIDEST + GAP), NOTE_WIDTH),
            bands * (self._outputs * (HIGHEST + GAP) + FOOT) + LINE + GAP,
        )
        free = (max(self.height(), self.minimumHeight()) - LINE - GAP) / bands - FOOT
        self._height = min(free / self._outputs - GAP, HIGHEST)
        for index, field in enumerate(self.fields):
            field.setGeometry(self._field_box(index).toRect())
            field.setVisible(not self._panel.printing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def box(self, index: int, line: int = 0) -> QRectF:
        """Return the plot of an input, in an output's line."""
        (band, place), pitch = divmod(index, self._columns), self._height + GAP
        top = GAP + band * (self._outputs * pitch + FOOT) + line * pitch
        return QRectF(ANSWER + TICKS + place * (self._width + GAP), top, self._width, self._height)

    def _field_box(self, index: int) -> QRectF:
        box = self.box(index, self._outputs - 1)
        width = min(box.width() - 4, 130)
        return around(box.center().x(), box.bottom() + 3 * LINE + 3 + FIELD / 2, width, FIELD)

    def span(self, index: int) -> Span:
        """Return what an input's plots show. A line at either end stays clear of the frame."""
        low, high = self._panel.spans[index]
        is_text = self._panel.profiler.factors[index].categories
        return (
            (low - 0.5, high + 0.5)
            if is_text
            else Axis.around("", np.array([low, high]), margin=0.04).span
        )

    # Dragging

    def _input_at(self, place: QPointF) -> int | None:
        cells = product(range(len(self.fields)), range(self._outputs))
        return next((k for k, line in cells if self.box(k, line).contains(place)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.held = self._input_at(event.position())
            if self.held is not None:
                self.fields[self.held].setFocus()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (index := self.held) is None:
            over, shapes = self._input_at(event.position()) is not None, Qt.CursorShape
            self.setCursor(shapes.SizeHorCursor if over else shapes.ArrowCursor)
            return
        box, (low, high), panel = self.box(index), self.span(index), self._panel
        at = low + (high - low) * (event.position().x() - box.left()) / box.width()
        panel.move_to(index, panel.profiler.factors[index].nearest(at, tuple(panel.spans[index])))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.held is not None:
            self.held = None
            self._panel.change(self._panel.settings)

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        panel = self._panel
        if (found := panel.numbers) is None or found.profiler is not panel.profiler:
            return
        with QPainter(self) as painter, np.errstate(all="ignore"):
            canvas = Canvas(painter, panel.colors, panel.printing)
            for index, (line, response) in product(
                range(len(self.fields)), enumerate(panel.responses)
            ):
                box = self.box(index, line)
                if (
                    box.top() - GAP < event.rect().bottom()
                    and box.bottom() + FOOT > event.rect().top()
                ):
                    axis = self.axes[response.name]
                    view = View(box, self.span(index), axis.span, axis)
                    self._paint_plot(canvas, view, found, index, response)
                    if index % self._columns == 0:
                        self._paint_answer(canvas, view, found, response)
                    if line == self._outputs - 1:
                        self._paint_foot(canvas, view, index)
            foot = QRectF(0, self.height() - LINE, self.width(), LINE)
            canvas.text(foot, panel.note(found), canvas.colors.muted, size=10)

    def _paint_plot(
        self, canvas: Canvas, view: View, found: Profile, index: int, response: Response
    ) -> None:
        box, colors, painter = view.box, canvas.colors, canvas.painter
        factor, curve, at = (
            found.profiler.factors[index],
            found.lines[index],
            self._panel.settings[index],
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, canvas.printing)
        for ends in (
            (self._panel.spans[index, 0], factor.low),
            (factor.high, self._panel.spans[index, 1]),
        ):
            if ends[0] < ends[1]:
                left, right = view.across(ends)
                painter.fillRect(
                    QRectF(left, box.top(), right - left, box.height()), tint(colors.warning, 0.16)
                )
        levels = view.down([level for level, _ in self._ticks(view)])
        draw_segments(canvas, _lines(box.left(), levels, box.right(), levels), pen(colors.hover))
        canvas.box(box, None, colors.border, 0)
        if not factor.categories:
            rug = view.across(self._rugs[index])
            rug = np.unique(rug[(rug > box.left()) & (rug < box.right())].round())
            draw_segments(
                canvas,
                _lines(rug, box.bottom() - 5, rug, box.bottom() - 1),
                pen(colors.muted, 1, 0.55),
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        color = colors.muted if response.classes else colors.negative  # orange is a class's too
        color = color if factor.low <= at <= factor.high else colors.danger
        x = float(view.across(at))
        canvas.line([QPointF(x, box.top()), QPointF(x, box.bottom())], pen(color, 1.4, dashed=True))
        for k, row in enumerate(range(response.rows.start, response.rows.stop)):
            for mark in self._marks(curve, row, colors.nth(k), bool(factor.categories)):
                mark.paint(canvas, view)
        if not response.classes:
            Dots(np.array([at]), found.outputs[response.rows], color).paint(canvas, view)

    def _marks(
        self, curve: Curve, row: int, color: str, is_text: bool
    ) -> Iterator[Area | Dots | Line | Segments]:
        x, y, margin = curve.x, curve.y[row], self._panel.margin(row)
        if is_text:
            if margin:
                yield Segments(
                    _lines(x, y - margin, x, y + margin), color=color, width=5, opacity=0.2
                )
            yield Line(x, y, color=color, width=1, opacity=0.5)
            yield Dots(x, y, color)
            return
        if margin and np.isfinite(y).all():
            corners = np.array([np.append(x, x[::-1]), np.append(y + margin, y[::-1] - margin)])
            yield Area(corners.T, color=color, opacity=0.16)
        yield Line(x, y, color=color)

    @staticmethod
    def _ticks(view: View) -> list[tuple[float, str]]:
        return view.y_axis.ticks(view.y, max(view.box.height() / 24, 5.5))

    def _paint_answer(self, canvas: Canvas, view: View, found: Profile, response: Response) -> None:
        """Paint the output's scale, its name and the prediction, left of a line of plots."""
        box, colors = view.box, canvas.colors
        for level, text in self._ticks(view):
            y = float(view.down(level))
            canvas.text(QRectF(ANSWER - 8, y - 7, TICKS + 4, 14), text, colors.muted, RIGHT, 10)
        answer, beneath = response.in_words(found.outputs)
        if (intervals := self._panel.intervals) and (
            margin := self._panel.margin(response.rows.start)
        ):
            beneath = f"± {number(margin)} ({level_text(intervals.level)})"
        names, width = _two_lines(response.name, ANSWER - 10), ANSWER - 10
        fixed = LINE * (len(names) + bool(beneath)) + 30
        listed = _listed(response)
        top = box.center().y() - (fixed + SMALL_LINE * len(listed)) / 2
        for k, name in enumerate(names):
            canvas.text(QRectF(2, top + k * LINE, width, LINE), name, align=LEFT)
        top += LINE * len(names)
        size = next((s for s in (26, 20, 15) if text_width(answer, s, True) <= width), 12)
        color = colors.danger if self._panel.warning.text() else colors.text
        canvas.text(QRectF(2, top, width, 30), answer, color, LEFT, size, bold=True)
        canvas.text(QRectF(2, top + 30, width, LINE), beneath, colors.muted, LEFT)
        for k, name in enumerate(listed):
            y = top + 30 + LINE + SMALL_LINE * k
            canvas.line(
                [QPointF(3, y + LINE / 2), QPointF(13, y + LINE / 2)], pen(colors.nth(k), 2)
            )
            canvas.text(QRectF(19, y, width - 19, LINE), name, align=LEFT, size=10)

    def _paint_foot(self, canvas: Canvas, view: View, index: int) -> None:
        box, muted, factor = view.box, canvas.colors.muted, self._panel.profiler.factors[index]
        if factor.categories:
            room = box.width() / len(factor.categories)
            ticks = [(float(k), name) for k, name in enumerate(factor.categories) if room > 20]
        else:
            room = box.width()
            ticks = Axis("", view.x, whole=factor.is_whole).ticks(view.x, max(room / 34, 5))
        taken = box.left() - GAP
        for level, text in ticks:
            x, width = float(view.across(level)), min(text_width(text, 10), room - 2)
            place = around(x, box.bottom() + 2 + LINE / 2, width, LINE)
            place.moveLeft(min(max(place.left(), box.left()), box.right() - width))
            if taken <= place.left():
                canvas.line(
                    [QPointF(x, box.bottom()), QPointF(x, box.bottom() + 3)], pen(muted, 0.8)
                )
                canvas.text(place, text, muted, size=10)
                taken = place.right() + 5 * (not factor.categories)
        names = _two_lines(factor.name, box.width() + 4)
        for k, name in enumerate(names):
            top = box.bottom() + 2 + LINE + SMALL_LINE * k + 6 * (len(names) == 1)
            canvas.text(QRectF(box.left() - 2, top, box.width() + 4, LINE), name)
        if canvas.printing:
            text = factor.text(self._panel.settings[index]).replace(
                "-", "-" if factor.categories else "−"
            )
            canvas.text(self._field_box(index), text, size=12, bold=True)


def _listed(response: Response) -> tuple[str, ...]:
    """Return the classes for its key. More than there are colours have none."""
    return response.classes * (len(response.classes) <= MOST_LISTED)


def _lines(*ends: float | Vector) -> Vector:
    """Return rows of x1, y1, x2, y2."""
    return np.column_stack(np.broadcast_arrays(*ends))


def _two_lines(text: str, width: float) -> list[str]:
    """Return one line or two."""
    first, *rest = wrapped(text, width) or [""]
    return [first, " ".join(rest)] if rest else [first]
