"""The clipboard's text, without the whole conversions that would stall the window."""

import io

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QGuiApplication

from nndesk.core.base.turns import give_way

PIECE = 1_000_000  # bytes; no other thread can run during a copy


class CopiedText:
    """What the clipboard holds now. Any thread may take it later, as `bytes` of UTF-8."""

    def __init__(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        self._text = content.data("text/plain") if content else QByteArray()
        self.size = self._text.size()

    @property
    def is_blank(self) -> bool:
        return self.size < PIECE and not bytes(self).strip()

    def __bytes__(self) -> bytes:
        whole = io.BytesIO(bytes(self.size))  # zeros cost nothing yet; growing would copy it all
        for start in range(0, self.size, PIECE):
            give_way()
            whole.write(self._text.mid(start, PIECE).data())
        return whole.getvalue()
