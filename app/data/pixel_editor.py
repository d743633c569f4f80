"""Black-and-white patterns, drawn on a grid or read from image files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QImage, QImageReader, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QSpinBox, QWidget

from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import STRETCH, Message, button, column, label, row, tool_button
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.painting import Canvas
from nndesk.app.widgets.pixels import Picture, Shape, lay_out
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.limits import PIXELS
from nndesk.core.data.images import Bitmap, image_data, with_noise
from nndesk.core.data.values import Data

LONGEST_SIDE, MOST_PATTERNS, NOISE = 32, 60, 0.1
HINT = "Drag to draw or to rub out."


@dataclass(frozen=True, eq=False)
class Drawing:
    lit: Bitmap
    name: str = ""
    source: QImage | None = None  # until it is drawn on, a new size is taken from the file

    def resized(self, height: int, width: int) -> "Drawing":
        if self.source is not None:
            return replace(self, lit=thresholded(self.source, height, width))
        padded = np.pad(self.lit, ((0, height), (0, width)))
        return replace(self, lit=padded[:height, :width])


def read_image(path: str) -> QImage:
    """Return the image on white, and small enough to keep."""
    reader = QImageReader(path)
    reader.setAutoTransform(True)
    if (pixels := reader.size().width() * reader.size().height()) > PIXELS:
        raise NndeskError(f"{Path(path).name} has {pixels:,} pixels; the limit is {PIXELS:,}.")
    if (image := reader.read()).isNull():
        raise NndeskError(f"{Path(path).name} cannot be read as an image: {reader.errorString()}.")
    paper = QImage(image.size(), QImage.Format.Format_RGB32)
    paper.fill(Qt.GlobalColor.white)
    with QPainter(paper) as painter:
        painter.drawImage(paper.rect(), image)
    return _scaled(paper, min(paper.height(), 256), min(paper.width(), 256))


def thresholded(image: QImage, height: int, width: int) -> Bitmap:
    """A pixel is on if it is darker than halfway between the darkest and the lightest."""
    small = _scaled(image, height, width).convertToFormat(QImage.Format.Format_Grayscale8)
    grey = np.frombuffer(small.constBits(), np.uint8).reshape(height, -1)[:, :width].astype(float)
    lit: Bitmap = grey < ((grey.min() + grey.max()) / 2 if np.ptp(grey) else 128)
    return lit


def _scaled(image: QImage, height: int, width: int) -> QImage:
    return image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)


class PixelEditor(QWidget):
    help = "hopfield.md#drawing-patterns"

    def __init__(self, message: Message) -> None:
        super().__init__()
        self._message, self._rng = message, np.random.default_rng(0)
        self.drawings: tuple[Drawing, ...] = (Drawing(np.zeros((7, 5), bool)),)
        self.current = 0
        self._earlier: list[tuple[Drawing, ...]] = []
        self.board = _Board(self)
        self.rows, self.columns = (self._side(name) for name in ("Rows", "Columns"))
        self.name_edit = QLineEdit(placeholderText="Label")
        self.name_edit.setAccessibleName("Label of the pattern")
        self.name_edit.setMaximumWidth(90)
        self.name_edit.textEdited.connect(self._rename)
        self.values = Choice()
        self.values.setAccessibleName("Values")
        self.values.offer({"-1": "−1 and 1", "0": "0 and 1"})
        self.add_button = tool_button("plus", "Add a pattern", self._add_blank)
        self.copy_button = tool_button("content-copy", "Copy this pattern", self._copy)
        self.noise_button = tool_button("blur", f"Flip {NOISE:.0%} of its pixels", self._add_noise)
        self.invert_button = tool_button("invert-colors", "Invert this pattern", self._invert)
        self.remove_button = tool_button("delete-outline", "Remove this pattern", self._remove)
        self.undo_button = tool_button("undo", "Undo the last change of pixels", self._undo)
        self.load_button = button("Load Images…", self._ask_for_images)
        tools = self.add_button, self.copy_button, self.noise_button, self.invert_button
        top = row(self.name_edit, STRETCH, spacing=4)
        top.addLayout(row(*tools, self.remove_button, self.undo_button, spacing=2))
        top.addWidget(self.load_button)
        size = label("Size"), self.rows, label("×"), self.columns, label("Values"), self.values
        bottom = row(*size, STRETCH, label(HINT, "muted"), spacing=6)
        self.setLayout(layout := column(top, self.board, bottom, spacing=6))
        layout.setContentsMargins(0, 8, 0, 0)
        layout.setStretch(1, 1)
        self._show(self.drawings, 0)

    def _side(self, name: str) -> QSpinBox:
        box = QSpinBox(minimum=1, maximum=LONGEST_SIDE)
        box.setKeyboardTracking(False)
        box.setAccessibleName(name)
        box.setToolTip(name)
        box.valueChanged.connect(self._resize)
        return box

    @property
    def shape(self) -> Shape:
        return Shape(len(self.drawings[0].lit), self.drawings[0].lit.shape[1])

    def data(self) -> Data:
        names = [each.name.strip() for each in self.drawings]
        labels = [name or str(k) for k, name in enumerate(names, 1)] if any(names) else []
        return image_data([d.lit for d in self.drawings], float(self.values.currentData()), labels)

    @property
    def draft(self) -> tuple[tuple[str, ...], ...]:
        """Each pattern's label, and then its rows, with # for a pixel that is on."""
        if not any(each.lit.any() for each in self.drawings):
            return ()
        return tuple((d.name, *map("".join, np.where(d.lit, "#", "."))) for d in self.drawings)

    def redraw(self, draft: tuple[tuple[str, ...], ...]) -> None:
        drawn = [Drawing(np.array([*map(list, rows)]) == "#", name) for name, *rows in draft]
        self._show(tuple(drawn) or self.drawings, 0)

    def load(self, paths: Sequence[str]) -> None:
        """Add a pattern for each file. The first ones replace a blank grid."""
        with self._message.catching():
            kept = self.drawings if any(each.lit.any() for each in self.drawings) else ()
            _check_count(len(kept) + len(paths))
            images = [read_image(path) for path in paths]
            size = self.shape[:2]
            if not kept and len(self._earlier) == 0:  # no size has been chosen
                scale = min(LONGEST_SIDE / max(images[0].height(), images[0].width()), 1)
                size = (
                    max(round(scale * images[0].height()), 1),
                    max(round(scale * images[0].width()), 1),
                )
            new = (
                Drawing(thresholded(image, *size), Path(path).stem, image)
                for path, image in zip(paths, images, strict=True)
            )
            self._change((*kept, *new), len(kept))

    def _ask_for_images(self) -> None:
        kinds = " ".join(f"*.{kind.toStdString()}" for kind in QImageReader.supportedImageFormats())
        if paths := QFileDialog.getOpenFileNames(self, "Load Images", "", f"Images ({kinds})")[0]:
            self.load(paths)

    def select(self, index: int) -> None:
        self._show(self.drawings, index)

    def set_pixels(self, lit: Bitmap, undoable: bool = True) -> None:
        drawings = list(self.drawings)
        drawings[self.current] = Drawing(lit, drawings[self.current].name)
        (self._change if undoable else self._show)(tuple(drawings), self.current)

    def _rename(self, name: str) -> None:
        drawings = list(self.drawings)
        drawings[self.current] = replace(drawings[self.current], name=name)
        self._show(tuple(drawings), self.current)

    def _add(self, drawing: Drawing) -> None:
        with self._message.catching():
            _check_count(len(self.drawings) + 1)
            self._change((*self.drawings, drawing), len(self.drawings))

    def _add_blank(self) -> None:
        self._add(Drawing(np.zeros(self.shape[:2], bool)))

    def _copy(self) -> None:
        self._add(self.drawings[self.current])

    def _add_noise(self) -> None:
        lit = self.drawings[self.current].lit
        share = max(NOISE, 1 / lit.size)
        self.set_pixels(with_noise(lit.reshape(-1, 1), share, self._rng).reshape(lit.shape))

    def _invert(self) -> None:
        self.set_pixels(~self.drawings[self.current].lit)

    def _remove(self) -> None:
        left = self.drawings[: self.current] + self.drawings[self.current + 1 :]
        self._change(left or (Drawing(np.zeros(self.shape[:2], bool)),), self.current)

    def _resize(self) -> None:
        size = self.rows.value(), self.columns.value()
        self._change(tuple(each.resized(*size) for each in self.drawings), self.current)

    def _undo(self) -> None:
        self._show(self._earlier.pop(), self.current)

    def _change(self, drawings: tuple[Drawing, ...], current: int) -> None:
        self._earlier.append(self.drawings)
        self._show(drawings, current)

    def _show(self, drawings: tuple[Drawing, ...], current: int) -> None:
        self.drawings, self.current = drawings, min(current, len(drawings) - 1)
        for box, side in zip((self.rows, self.columns), self.shape[:2], strict=True):
            with QSignalBlocker(box):
                box.setValue(side)
        if self.name_edit.text() != (name := drawings[self.current].name):
            self.name_edit.setText(name)
        self.undo_button.setEnabled(bool(self._earlier))
        self.board.update()


def _check_count(patterns: int) -> None:
    if patterns > MOST_PATTERNS:
        raise NndeskError(f"The grid holds up to {MOST_PATTERNS} patterns, not {patterns:,}.")


class _Board(QWidget):
    """The pattern in hand, large, beside all of them."""

    def __init__(self, editor: PixelEditor) -> None:
        super().__init__()
        self._editor = editor
        self._ink: bool | None = None  # while the mouse draws
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def picture(self) -> Picture:
        room = QRectF(0, 12, self.width() / 2, self.height() - 20)
        return lay_out(room, self._editor.shape, 1, lines=0)[0][0][0]

    @property
    def thumbnails(self) -> list[tuple[list[Picture], QRectF]]:
        room = QRectF(self.width() / 2, 6, self.width() / 2, self.height() - 6)
        count = len(self._editor.drawings)
        return lay_out(room.adjusted(8, 0, 0, 0), self._editor.shape, max(count, 9))[:count]

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, colors = self._editor, theme.colors()
        with QPainter(self) as painter:
            canvas = Canvas(painter, colors)
            canvas.box(
                QRectF(self.rect()).adjusted(1, 1, -1, -1),
                self.palette().base().color(),
                colors.border,
            )
            self.picture.paint(canvas, editor.drawings[editor.current].lit.ravel())
            for k, ((picture,), line) in enumerate(self.thumbnails):
                drawing, chosen = editor.drawings[k], k == editor.current
                picture.paint(canvas, drawing.lit.ravel())
                canvas.text(line, drawing.name or str(k + 1), colors.accent * chosen, bold=chosen)
                if chosen:
                    canvas.box(picture.box.adjusted(-3, -3, 2, 2), None, colors.accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        editor, point = self._editor, event.position()
        self._ink = None
        if (pixel := self.picture.index_at(point)) is not None:
            self._ink = not editor.drawings[editor.current].lit.flat[pixel]
            self._draw(pixel, first=True)
        for k, ((picture,), line) in enumerate(self.thumbnails):
            if picture.box.united(line).contains(point):
                editor.select(k)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._ink is not None and (pixel := self.picture.index_at(event.position())) is not None:
            self._draw(pixel, first=False)

    def _draw(self, pixel: int, first: bool) -> None:
        lit = self._editor.drawings[self._editor.current].lit.copy()
        lit.flat[pixel] = self._ink
        self._editor.set_pixels(lit, undoable=first)
