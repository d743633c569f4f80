import pytest
from PySide6.QtCore import Qt

from nndesk.app.network.compare import ComparePage
from nndesk.app.widgets import theme


@pytest.fixture
def page_of(user):
    def open_page(example):
        session = user.example(example).session
        user.window.tabs.open_page("Compare", lambda: ComparePage(session.workspace, session.entry))
        return user.view

    return open_page


def begin_long_race(user, page):
    page.entrants.boxes["traingd"].setCheckState(Qt.CheckState.Checked)
    for name in ("trainscg", "trainrp", "trainbfg", "traingdx"):
        page.entrants.boxes[name].setCheckState(Qt.CheckState.Unchecked)
    user.fill(page.form, epochs=10**7, time=60)
    user.click(page.race_button)
    user.wait(lambda: "traingd" in page.panels[0].numbers.records)


def test_a_race_is_drawn_and_its_winner_adopted(user, page_of, tmp_path):
    page = page_of("race")
    user.fill(page.form, epochs=100)
    user.click(page.race_button)
    user.wait(page.race_button.isEnabled)
    assert list(page.race.records) == page.entrants.ticked
    assert page.standings.item(0, 6).text().strip() == "Performance goal met."
    assert all(user.pixels(panel.figure, theme.LIGHT.nth(2)) > 30 for panel in page.panels)
    page.panels[1].save(tmp_path / "race.csv")
    assert (
        (tmp_path / "race.csv").read_text("utf-8-sig").startswith("trainlm seconds,trainlm train,")
    )

    user.click(page.standings.buttons["trainbfg"])
    assert user.entry("race_net").model.settings["train_fcn"] == "trainbfg"
    assert page.standings.buttons["trainbfg"].text() == "In use"
    assert not user.entry("race_net").runs


def test_unsuitable_algorithms_say_why(page_of):
    entrants = page_of("and").entrants
    assert "trainc" in entrants.ticked
    assert not entrants.boxes["trainlm"].flags() & Qt.ItemFlag.ItemIsEnabled
    assert "mae" in entrants.boxes["trainlm"].toolTip()


def test_stop_keeps_what_is_done(user, page_of):
    begin_long_race(user, page := page_of("race"))
    user.click(page.stop_button)
    user.wait(page.race_button.isEnabled)
    stops = [page.standings.item(row, 6).text().strip() for row in range(3)]
    assert stops == ["Performance goal met.", "User stop.", "Not run."]


def test_closing_the_page_ends_the_work(user, page_of):
    begin_long_race(user, page := page_of("race"))
    lane = page.race.lanes["traingd"]
    user.window.tabs.close_view(page)
    user.wait(lambda: lane.result)
    assert lane.result.stop == "User stop."
