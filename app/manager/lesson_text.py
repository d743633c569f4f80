"""Shows a lesson's Markdown. It may come from anyone's file, so it loads nothing."""

from html import escape

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFragment,
)
from PySide6.QtWidgets import QTextBrowser

from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import follow

_DIALECT = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)
WEB, HELP = ("http", "https"), "help"
MOST_PARTS = 2_000  # lines and table cells; Qt would take seconds to lay more of them out
ENLARGED = 1.08  # for reading
LINE_HEIGHT, PARAGRAPH_GAP = 112, 7  # per cent, and pixels


class LessonText(QTextBrowser):
    help_wanted = Signal(str)  # the address in the manual of a link such as help:training

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Lesson text")
        self.setStyleSheet("QTextBrowser { border: 0; background: transparent; }")
        self._markdown = ""
        self.anchorClicked.connect(self._follow_link)
        self.highlighted.connect(self._name_link)
        follow(theme.changed, self, lambda: self.show_markdown(self._markdown))

    def show_markdown(self, markdown: str) -> None:
        self._markdown, place = markdown, self.verticalScrollBar().value()
        # Qt fetches pictures as it lays out, so they go before the document is given to the view.
        document = QTextDocument(undoRedoEnabled=False, documentMargin=2, indentWidth=22)
        (font := self.font()).setPointSizeF(font.pointSizeF() * ENLARGED)
        document.setDefaultFont(font)
        if markdown.count("|") + markdown.count("\n") > MOST_PARTS:
            document.setPlainText(markdown)
        else:
            document.setMarkdown(markdown.replace(" = ", "\N{NBSP}=\N{NBSP}"), _DIALECT)
        block, cursor = document.lastBlock(), QTextCursor(document)
        cursor.beginEditBlock()  # or each change would lay the paragraph out again
        while block.isValid():
            _dress(block, cursor)
            block = block.previous()
        cursor.endEditBlock()
        earlier = self.findChildren(QTextDocument, "lesson")
        document.setObjectName("lesson")
        document.setParent(self)
        self.setDocument(document)
        for each in earlier:
            each.deleteLater()
        self.verticalScrollBar().setValue(place)

    def _name_link(self, url: QUrl) -> None:
        self.setToolTip("" if url.isEmpty() else f"<p>{escape(url.toDisplayString())}</p>")

    def _follow_link(self, url: QUrl) -> None:
        if url.scheme() in WEB:
            QDesktopServices.openUrl(url)
        elif url.scheme() == HELP:
            self.help_wanted.emit(address_in_manual(url))


def address_in_manual(url: QUrl) -> str:
    """Only a page that the index lists: any other name might be a path."""
    from nndesk.app.manual.pages import INDEX, contents

    pages = {name for chapter in contents().values() for name in chapter.values()}
    return (
        f"{name}#{url.fragment()}".rstrip("#") if (name := f"{url.path()}.md") in pages else INDEX
    )


def _dress(block: QTextBlock, cursor: QTextCursor) -> None:
    """Space a paragraph, put words in place of its pictures, and unlink what is not followed."""
    cursor.setPosition(block.position())
    spacing = block.blockFormat()
    spacing.setLineHeight(LINE_HEIGHT, spacing.LineHeightTypes.ProportionalHeight.value)
    if not spacing.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        spacing.setTopMargin(PARAGRAPH_GAP * (2 if spacing.headingLevel() else 0))
        spacing.setBottomMargin(PARAGRAPH_GAP)
    cursor.setBlockFormat(spacing)
    fragments = [(it.position(), it.length(), it.charFormat()) for it in _fragments(block)]
    for start, length, look in reversed(fragments):
        cursor.setPosition(start)
        cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
        if look.isImageFormat():
            words = look.stringProperty(QTextFormat.Property.ImageAltText) or "picture"
            cursor.insertText(f"[{words}]", QTextCharFormat())
        elif look.isAnchor() and QUrl(look.anchorHref()).scheme() not in (*WEB, HELP):
            cursor.setCharFormat(QTextCharFormat())
        elif look.fontFixedPitch():
            look.setBackground(QColor(theme.colors().hover))
            cursor.setCharFormat(look)


def _fragments(block: QTextBlock) -> list[QTextFragment]:
    return [place.fragment() for place in block.begin()]  # type: ignore[attr-defined]
