import re

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication

from nndesk.app.manager.lesson_card import PICTURE, thumbnail_path
from nndesk.app.manager.lesson_text import LessonText, address_in_manual
from nndesk.app.manual import pages
from nndesk.app.widgets import theme
from nndesk.core.workspace.lessons.lesson import FOLDER, course


def begin(user, name):
    user.window.showNormal()  # the screen of the tests is smaller
    user.window.resize(1366, 730)
    user.turn_to(user.window.tabs, "Start")
    user.click(user.window.start.lessons[name])
    return user.window.guide.pane


def titles(user):
    return [user.window.tabs.tabText(k) for k in range(user.window.tabs.count())]


def test_next_leads_through_every_lesson_with_room_for_its_text_and_plots(user):
    pane = begin(user, "neuron")
    assert not pane.previous_button.isEnabled()
    for number, lesson in enumerate(course().values(), 1):
        view, board = user.view, user.view.monitor.board
        assert (pane.place.text(), pane.title.text()) == (f"Lesson {number} of 25", lesson.title)
        assert titles(user) == ["Start", *lesson.networks]
        assert view.session.entry.name == next(iter(lesson.networks))
        user.wait(lambda board=board: board.isVisible() and board.shown and not board.busy)
        assert board.shown and set(board.shown) <= set(lesson.panels)
        assert not any(board.panel(name).message.is_error for name in board.shown)
        assert user.window.width() == 1366 and board.width() > 650

        settings = {name for trial in lesson.tries if not trial.network for name in trial.set}
        assert settings <= set(view.train.form.fields), "the student can set what the text asks"
        buttons = {each.text() for each in view.findChildren(QAbstractButton)} | {"Resume"}
        assert set(re.findall(r"[Pp]ress \*\*(.*?)\*\*", lesson.markdown)) <= buttons
        if number < len(course()):
            user.click(pane.next_button)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not pane.next_button.isEnabled()
    assert len(user.window.workspace.entries) == 4, "lessons that were only read are cleared away"


def test_every_lesson_has_small_pictures_and_a_page_of_the_manual():
    for name, lesson in course().items():
        for colors in theme.LIGHT, theme.DARK:
            assert QImage(thumbnail_path(name, colors)).size() == PICTURE * 2
        assert address_in_manual(QUrl(f"help:{lesson.manual}")) == f"{lesson.manual}.md"
    sizes = [len(each.read_bytes()) for each in (FOLDER / "thumbnails").iterdir()]
    assert len(sizes) == 2 * len(course()) and sum(sizes) < 500_000


def test_a_students_work_outlasts_next_and_start_again_can_be_undone(user):
    pane = begin(user, "adaline")
    user.train()
    user.fill(user.view.train.form, lr=0.125)
    assert user.finish(user.view.train.afresh_button).stop == "Training diverged."
    user.click(pane.next_button)
    user.click(pane.previous_button)
    assert len(user.view.session.entry.runs) == 2 and user.entry("canceller") is None
    user.click(pane.restart_button)
    assert user.view.session.entry.runs == ()
    user.command("undo")
    assert len(user.entry("adaline").runs) == 2


def test_the_lesson_and_the_lists_share_a_narrow_window(user):
    window, pane = user.window, begin(user, "perceptron")
    assert pane.isVisible() and not window.lists.isVisible()
    user.click(pane.hide_button)
    assert window.lists.isVisible() and not pane.isVisible()
    user.click(window.commands.toolbar.widgetForAction(window.guide.toggle))
    window.resize(1700, 730)
    user.wait(lambda: pane.isVisible() and window.lists.isVisible())
    user.command("undo")
    assert not pane.isVisible() and not window.guide.toggle.isVisible()


def test_a_lecturer_writes_a_lesson_and_a_student_opens_it(user, tmp_path):
    view = user.example("and")
    user.click(view.monitor.board.toggles["errors"])
    user.turn_to(view.tabs, "View/Edit Weights")
    panels = view.monitor.board.shown
    user.window.commands.write_lesson.trigger()
    editor, pane = user.view, user.window.guide.pane
    user.type(editor.title, "Lab 3")
    user.type(editor.text, "Find **w**.")
    assert (pane.title.text(), pane.text.toPlainText()) == ("Lab 3", "Find w.")
    user.command("undo")
    assert editor.title.text() == pane.title.text() == "Lab 1"
    user.command("redo")
    user.example("xor")
    user.will_pick(path := tmp_path / "lab.nndesk")
    user.save()
    assert not user.window.document.modified

    user.window = user.start()
    user.window.open_path(path)
    pane = user.window.guide.pane
    assert pane.isVisible() and pane.text.toPlainText() == "Find w."
    assert user.view.session.entry.name == "and_net" and user.view.weights.isVisible()
    assert user.view.monitor.board.shown == panels
    begin(user, "logic")
    assert user.window.workspace.lesson.title == "Lab 3"
    user.click(pane.own_button)
    assert pane.title.text() == "Lab 3" and user.view.session.entry.name == "and_net"


def test_a_lesson_file_opens_as_a_project_and_a_bad_one_changes_nothing(user, tmp_path):
    window, path = user.window, tmp_path / "lab.toml"
    path.write_text('title = "Curves"\ntext = "Slide."\ntool = "Function Explorer"\ntab = "?"')
    user.will_pick(path)
    user.command("open_project")
    user.wait(lambda: window.workspace.lesson)
    assert titles(user) == ["Start", "Function Explorer"] and window.document.path is None
    path.write_text("title = 3")
    user.command("open_project")
    user.wait(lambda: "lab.toml is not a lesson" in window.notice.text.text())
    assert window.guide.pane.title.text() == "Curves"


def test_a_text_shows_no_picture_and_follows_only_the_web_and_the_manual(
    user, qtbot, tmp_path, monkeypatch
):
    (red := QPixmap(80, 80)).fill(QColor("#ff0000"))
    red.save(str(path := tmp_path / "red.png"))
    qtbot.addWidget(text := LessonText())
    text.show()
    pictures = f"![secret]({path.as_uri()}) ![](<{path}>)\n\n| a |\n|---|\n| ![]({path.as_uri()}) |"
    text.show_markdown(f'{pictures}\n\n<img src="{path}">\n\n<table background="{path}">')
    assert "[secret]" in text.toPlainText() and user.pixels(text, "#ff0000") == 0

    text.show_markdown("`a` " * 12_000)  # minutes, if each change laid it out again
    text.show_markdown(table := "|a|b|\n|-|-|\n" + "|1|2|\n" * 8_000)  # seconds, as a table
    assert text.toPlainText() == table
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    text.help_wanted.connect(opened.append)
    refused = [path.as_uri(), "red.png", "mailto:a@example.org", "javascript:f", "qrc:/x"]
    for link in *refused, "https://example.org/a", "help:logic#madaline", "help:../README":
        text.show_markdown(f"[a long link]({link})")
        qtbot.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 10))
        assert text.toPlainText() == "a long link"
    assert opened == ["https://example.org/a", "logic.md#madaline", pages.INDEX]
