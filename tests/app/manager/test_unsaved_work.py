import subprocess
import sys
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import nndesk.core as nn
from nndesk.app.manager import autosave, document
from nndesk.core.analysis.study import fits, search, workers
from nndesk.core.base import limits
from nndesk.core.formats.project import read_project
from nndesk.core.workspace.actions import change_settings
from nndesk.core.workspace.entries import DataEntry, ModelEntry, Role
from nndesk.core.workspace.unfinished import OpenStudy

ENDLESS = {"train_fcn": "traingd", "epochs": 10**8, "min_grad": 0, "max_fail": 0, "goal": 0}


@pytest.fixture(autouse=True)
def hasty(monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MILLISECONDS", 30)
    monkeypatch.setattr(autosave, "PULSE_MILLISECONDS", 100)


@pytest.fixture
def path(tmp_path):
    nn.save(tmp_path / "lab.nndesk", {"p": [1]})
    return tmp_path / "lab.nndesk"


def add(window, name):
    window.workspace.put("Add", DataEntry(name, Role.INPUT, nn.Data([[1.0]])))


def crash_and_recover(user):
    """Leave the files as a killed process does, and take the next window's offer."""
    kept = user.window.document.autosave
    kept._writer.submit(tuple).result()
    kept.write_now()
    kept._pulse.stop()
    kept._timer.stop()
    kept._writer.submit(kept._lock.unlock).result()
    user.window = user.start()
    user.click(user.window.recovery.buttons["Recover"])


def test_a_killed_program_leaves_its_work_and_nothing_else(user):
    script = f"""
from pathlib import Path
from PySide6.QtWidgets import QApplication
from nndesk.app.manager import autosave, window
from nndesk.core.workspace.examples import EXAMPLES
autosave.DELAY_MILLISECONDS = 0
app, manager = QApplication([]), window.ManagerWindow(Path({str(user.home)!r}))
EXAMPLES["and"].add_to(manager.workspace)
app.exec()
"""
    folder = user.home / "recovery"
    with subprocess.Popen([sys.executable, "-c", script]) as child:
        try:
            user.wait(lambda: list(folder.glob("*.json")))
            assert not user.window.document.autosave.orphans(), "its window still lives"
        finally:
            child.kill()
    next(folder.glob("*.lock")).write_bytes(b"")  # as a power cut may leave it
    (folder / "idle.lock").write_bytes(b"")
    user.window = user.start()
    user.click(user.window.recovery.buttons["Recover"])
    assert user.entry("and_net")
    user.answer("Discard")
    assert user.window.close() and not list(folder.iterdir())


def test_a_run_in_progress_is_recovered_though_the_project_was_saved(user, path):
    view = user.example("xor")
    change_settings(user.window.workspace, view.session.entry, ENDLESS)
    user.will_pick(path)
    user.save()
    user.click(view.train.start_button)
    copy = user.window.document.autosave.path

    def kept_epochs():
        runs = read_project(copy)[-1].runs if copy.exists() else ()
        return runs[-1].record.num_epochs if runs else 0

    user.wait(kept_epochs)
    first = kept_epochs()
    user.wait(lambda: kept_epochs() > first)
    crash_and_recover(user)
    view.session.trainer.cancel()
    entry = user.entry("xor_net")
    assert entry.standing_run.record.num_epochs > first and user.window.document.path == path
    assert "Recovered as it was at epoch" in entry.standing_run.record.summary


def test_half_typed_rules_are_recovered(user):
    user.window.workspace.put("Add", entry := ModelEntry("tips", nn.tipper()))
    user.window.tabs.open_entry(entry).overview.edit(True)
    user.view.overview.editor.rules.box.setPlainText(text := "If service is poor and fo")
    crash_and_recover(user)
    assert user.view.overview.draft == text and len(user.entry("tips").model.rules) == 3


def test_typed_values_and_weights_are_recovered(user):
    view = user.example("xor")
    view.show_tab("View/Edit Weights")
    user.choose(view.weights.part, view.weights.part.itemData(1))
    view.weights.text.setPlainText("[1 2; 3")
    user.window.tabs.open_entry(user.entry("xor_inputs")).value_edit.setPlainText("[0 0 1 1; 0 1")
    crash_and_recover(user)
    assert user.view.value_edit.toPlainText() == "[0 0 1 1; 0 1" and user.view.has_unapplied_text
    assert (
        user.window.tabs.open_entry(user.entry("xor_net")).weights.text.toPlainText() == "[1 2; 3"
    )


def test_what_was_typed_and_drawn_in_new_is_recovered(user):
    creator = user.window.creator
    creator.show_page(page := creator.data)
    page.name_edit.setText("letters")
    page.value_edit.setPlainText("1:")
    page.point_editor.edited.emit(page.point_editor.points.added(0.5, -1, 1))
    page.pixel_editor.set_pixels(lit := np.eye(7, 5, dtype=bool))
    page.tabs.setCurrentWidget(page.pixel_editor)
    creator.weights.text.setPlainText("x1 x2 Bias Output\n.8 -.5 .1 .9\n.3 1.1 -.2 -.6\nBias .05")
    user.wait(creator.weights.variables.rowCount)
    creator.weights.variables.put(1, 2, "40")
    creator.weights.transfers[0].choose("logsig")
    before = creator.weights.draft
    crash_and_recover(user)
    page = user.window.creator.data
    assert user.window.creator.weights.draft == before and page.value_edit.toPlainText() == "1:"
    assert page.point_editor.points.inputs.values.tolist() == [[0.5], [-1]]
    user.click(page.create_button)
    assert (user.entry("letters").data.values > 0).sum() == lit.sum()


@pytest.mark.parametrize("mode", ["Sweep", "Find Best"])
def test_a_study_goes_on_from_its_last_fit_and_finds_the_same(user, monkeypatch, mode):
    made, disk = [], Event()

    def fit(job, *rest):
        if len(made) == 20:
            disk.wait(30)
        made.append(job)
        return fits.fit(job, *rest)

    monkeypatch.setattr(workers, "fit", fit)
    monkeypatch.setattr(search, "MOST_NETWORKS", 5)
    user.click(user.example("sine").study_buttons[mode])
    page = user.view
    if mode == "Sweep":
        user.type(page.form.sweep.rows[0].values, "1, 3")
    user.fill(page.form.validation, folds=4, workers=1)
    user.click(page.start_button)
    user.window.workspace.changed.fire()  # as when a run ends while the study is checked
    user.wait(lambda: page.run and len(page.run.fits) == 20)
    crash_and_recover(user)
    disk.set()
    user.wait(lambda: page.winner)
    again, in_all = user.view, len(made)
    assert "20 fits" in again.verdict.text() and again.form.mode == mode and not again.busy
    assert again.form.order(again.session.entry).settings == page.run.order.settings
    assert again.form.sweep.sweep == page.form.sweep.sweep
    user.click(again.continue_button)
    user.wait(lambda: again.winner)
    assert len(made) == 2 * in_all - 20
    assert again.winner.findings.estimate == page.winner.findings.estimate

    crash_and_recover(user)
    assert user.view.headline.text() == page.headline.text() and len(made) == 2 * in_all - 20
    user.click(user.view.adopt_button)
    assert [entry.name for entry in user.window.workspace.entries][3:] == ["sine_net_best"]


def test_a_comparison_is_recovered_as_if_stopped(user):
    view = user.example("xor")
    change_settings(user.window.workspace, view.session.entry, ENDLESS)
    view.compare_wanted.emit()
    (page := user.view).entrants.tick(["traingd", "trainrp"])
    user.click(page.race_button)
    user.wait(lambda: "traingd" in page.race.records)
    ended = {name: record for name, record in page.race.records.items() if record.stop}
    crash_and_recover(user)
    page.close()
    assert sorted(user.view.entrants.ticked) == ["traingd", "trainrp"]
    records = user.view.unfinished.records
    assert "Recovered as it was" in records["traingd"].summary
    assert all(np.array_equal(records[name].perf, each.perf) for name, each in ended.items())
    assert user.view.standings.isVisible() and user.view.race_button.isEnabled()


@pytest.mark.parametrize("fault", ["taking", "writing", "reading", "restoring", "size"])
def test_a_faulty_piece_costs_only_itself(user, monkeypatch, fault):
    for name in "ab":
        add(user.window, name)
    bad, good = (user.window.tabs.open_entry(user.entry(name)) for name in "ab")
    good.value_edit.setPlainText("[1 2")
    drafts = {
        "writing": {"text": object()},
        "reading": {"text": nn.Data([[1.0, 2]], lengths=(3, -1))},
        "restoring": {"text": "no seed"},
        "size": {"text": "1 " * 10_000},
    }
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 10_000)
    usual = type(bad).draft.fget
    draft = property(lambda view: drafts[fault] if view is bad else usual(view))
    monkeypatch.setattr(type(bad), "draft", draft)
    crash_and_recover(user)
    assert user.entry("a") and user.entry("b") and not user.window.recovery.isVisible()
    assert fault == "size" or user.view.value_edit.toPlainText() == "[1 2"
    if fault in ("reading", "restoring"):
        assert "1 piece of unfinished work" in user.window.notice.text.text()
    elif fault != "taking":
        user.wait(lambda: user.windows[0].notice.text.text() == autosave.PARTIAL)


def test_cities_placed_by_hand_are_recovered(user):
    user.window.open_tool("Travelling Salesman")
    page = user.view
    assert not page.draft
    page.map.edited.emit(page.points.moved(0, 1.5, 2.5))
    crash_and_recover(user)
    np.testing.assert_array_equal(user.view.points.inputs.values, page.points.inputs.values)


def test_new_comes_back_with_its_data_type_and_an_empty_text(user):
    (creator := user.window.creator).show_page(page := creator.data)
    page.pixel_editor.set_pixels(np.eye(7, 5, dtype=bool))
    user.click(page.role_buttons[Role.TARGET])
    crash_and_recover(user)
    page = user.window.creator.data
    assert page.role_buttons[Role.TARGET].isChecked() and not page.value_edit.toPlainText()


def test_a_waiting_study_is_not_lost_to_a_new_one_or_to_old_deletions(user):
    user.click(user.example("sine").study_buttons["Sweep"])
    page, workspace = user.view, user.window.workspace
    order = page.form.order(page.session.entry)
    page.recover(
        OpenStudy(None, replace(order, settings={**order.settings, "workers": 1}), None), {}
    )
    waiting = page.run
    user.answer("Cancel")
    user.click(page.start_button)
    user.wait(lambda: not page._checker.busy)
    assert page.run is waiting and page.continue_button.isVisible()
    workspace.delete(order.inputs)
    user.click(page.continue_button)
    add(user.window, "other")
    assert page.busy and not page.run.stopped


def test_constant_editing_does_not_put_the_copy_off(user):
    def edited_and_copied():
        add(user.window, user.window.workspace.free_name("x"))
        return user.window.document.autosave.path.exists()

    user.wait(edited_and_copied)
    assert read_project(user.window.document.autosave.path)[0].name == "x"


@pytest.mark.parametrize("recovered", [False, True])
def test_a_window_asks_before_it_overwrites_anothers_save(user, path, recovered):
    other = user.start()
    for window, name in [(other, "theirs"), (user.window, "mine")]:
        window.open_path(path)
        add(window, name)
    other.document.save()
    other.document.finish_saving()
    if recovered:
        user.wait(lambda: autosave.note_of(user.window.document.autosave.path).origin)
        crash_and_recover(user)
    user.answer("Cancel")
    user.save()
    assert "theirs" in nn.load(path) and user.window.isWindowModified()
    user.answer("No" if recovered else "Yes")
    user.will_pick(copy := path.with_name("copy.nndesk"))
    user.save()
    assert "mine" in nn.load(path if recovered else copy) and not user.window.isWindowModified()
    assert recovered or "theirs" in nn.load(path)
    user.answer(None)
    add(user.window, "more")
    user.save()
    assert not user.window.isWindowModified()


def test_work_goes_on_during_a_slow_save(user, path, monkeypatch):
    disk, write = Event(), document.write_project
    monkeypatch.setattr(document, "write_project", lambda *a: disk.wait(30) and write(*a))
    user.window.open_path(path)
    add(user.window, "before")
    user.command("save")
    add(user.window, "during")
    disk.set()
    user.window.document.finish_saving()
    assert list(nn.load(path)) == ["p", "before"] and user.window.isWindowModified()
