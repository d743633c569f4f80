import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import nndesk.core as nn
from nndesk.core.formats.files import save_entries
from nndesk.core.workspace.entries import Role


def sweep_page(user, example="sine", values="1, 3", **design):
    user.click(user.example(example).study_buttons["Sweep"])
    page = user.view
    if values:
        user.type(page.form.sweep.rows[0].values, values)
    user.fill(page.form.effort, restarts=design.pop("restarts", 1))
    user.fill(page.form.validation, **{"folds": 4, "workers": 1, **design})
    return page


def start(user, page):
    before = page.run
    user.click(page.start_button)
    user.wait(lambda: page.run is not before)


def finish(user, page):
    start(user, page)
    user.wait(lambda: not page.busy and not page.results.busy)
    assert page.winner, page.verdict.text()
    return page.winner.findings


def test_a_sweep_gives_what_python_gives_and_its_findings_stay_with_the_network(user, tmp_path):
    page = sweep_page(user, restarts=2)
    user.wait(lambda: page.message.text().startswith("28 fits: 2 candidates in 4-fold"))
    found, workspace = finish(user, page), user.window.workspace
    entry = workspace.models()[0]
    p, t = (workspace.get(key).data for key in (entry.inputs, entry.targets))
    keywords = {**entry.origin.keywords, "folds": 4, "restarts": 2, "workers": 1}
    assert found.estimate == nn.study(p, t, {"hidden": [1, 3]}, **keywords).estimate
    assert page.headline.text() == found.headline
    page.results.table.save(tmp_path / "table.csv")
    page.results.plot.save(tmp_path / "plot.svg")
    page.results.table.save(tmp_path / "table.svg")
    assert "★" in (tmp_path / "table.svg").read_text(encoding="utf-8")
    lines = (tmp_path / "table.csv").read_text().splitlines()
    assert len(lines) == 4
    assert "recommended" in lines[1 + found.chosen]
    assert "Linear fit" in (tmp_path / "plot.svg").read_text()

    before = workspace.entries
    user.click(page.adopt_button)
    assert user.view.estimate.text().startswith(found.headline)
    save_entries(tmp_path / "adopted.nndesk", workspace.entries)
    user.command("undo")
    assert workspace.entries == before
    assert page.adopt_button.text() == "Adopt"
    user.answer("Discard")
    user.window.open_path(tmp_path / "adopted.nndesk")
    user.click(user.view.findings_button)
    assert user.view.headline.text() == found.headline
    assert user.view.method.text() == found.method


def test_find_best_follows_an_import_and_classes_get_a_confusion_matrix(user, tmp_path):
    x = np.random.default_rng(0).normal(size=(40, 2))
    rows = (f"{a:.3f},{b:.3f},{'up' if a > b else 'down'}" for a, b in x)
    (path := tmp_path / "sides.csv").write_text("\n".join(["a,b,side", *rows]))
    user.will_pick(path)
    user.command("import_")
    user.click(QApplication.activeModalWidget().best_button)
    page = user.view
    assert page.form.effort.fields["seconds"].editor.text() == "60"
    user.fill(page.form.effort, seconds=0.5)
    user.fill(page.form.validation, workers=1)
    found = finish(user, page)
    assert found.estimate["side"]["accuracy"] > 0.8
    assert page.results.classes.isVisible()
    assert not page.results.fit.isVisible()
    user.click(page.adopt_button)
    assert user.entry("best").standing_findings is found


@pytest.mark.parametrize(("typed", "said"), [("2, -1", "whole numbers"), (" ", "at least one")])
def test_a_mistake_stands_beside_its_values_and_nothing_starts(user, typed, said):
    page = sweep_page(user, values=typed)
    assert said in page.form.sweep.rows[0].message.text()
    user.click(page.start_button)
    assert page.message.is_error
    assert page.run is None


def test_concrete_is_grouped_by_mix_and_parameters_combine(user):
    page = sweep_page(user, "concrete")
    user.choose(page.form.groups.source, "agreeing")
    page.form.groups.inputs.item(7).setCheckState(Qt.CheckState.Unchecked)
    user.click(page.form.sweep.add_button)
    user.choose(page.form.sweep.rows[1].parameter, "deskew")
    user.wait(lambda: "4 candidates in 4-fold cross-validation over 427" in page.message.text())
    assert page.form.order(None).grouping.sentence.endswith("all inputs but Age (days).")
    user.choose(page.form.sweep.rows[1].parameter, "hidden")
    assert "already" in page.form.sweep.rows[1].message.text()


def long_study(user, example="sine"):
    page = sweep_page(user, example, "1:200")
    start(user, page)
    user.wait(lambda: page.results.table.numbers.standings)
    return page


def test_stop_keeps_what_is_finished(user):
    page = long_study(user)
    assert "of 2,000 fits" in page.headline.text()
    user.click(page.stop_button)
    user.wait(lambda: not page.busy)
    assert 0 < len(page.winner.findings.standings) < 200
    assert "unfinished" in page.remarks.text()


def test_deleting_the_data_stops_it_and_adopting_brings_the_data_back(user):
    page, workspace = long_study(user), user.window.workspace
    workspace.delete(*workspace.entries)
    user.wait(lambda: not page.busy)
    user.click(page.adopt_button)
    assert [entry.role for entry in workspace.entries] == [Role.INPUT, Role.TARGET, Role.NETWORK]
    assert workspace.get(workspace.models()[0].inputs).data is page.winner.findings.p


def test_closing_a_page_and_the_window_ends_two_studies(user):
    before = set(threading.enumerate())
    first, second = long_study(user), long_study(user, "iris")
    user.answer("Cancel")
    user.window.tabs.close_view(first)
    assert first.busy
    assert second.busy
    user.answer("Discard")
    user.window.tabs.close_view(first)
    user.window.close()
    user.wait(lambda: not any(t.name.endswith("(run)") for t in {*threading.enumerate()} - before))
