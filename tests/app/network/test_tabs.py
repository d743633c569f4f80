import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from run_script import repeated

import nndesk.core as nn
from nndesk.app.network.separability import SeparabilityDialog
from nndesk.core.network.editing import disconnect, set_layer
from nndesk.core.training.plan import objection_to
from nndesk.core.workspace.entries import ModelEntry, Role
from nndesk.core.workspace.examples import EXAMPLES


def weights(user):
    return user.view.session.entry.model.weights


def step(user, button):
    user.click(button)
    user.wait(lambda: not user.view.session.trainer.running)
    return user.view.monitor.scene.model


def start_endless_run(user):
    view = user.example("concrete")
    user.fill(view.train.form, train_fcn="traingd", epochs=10**8, max_fail=0, min_grad=0)
    user.click(view.train.start_button)
    user.wait(lambda: view.monitor.scene.frame and view.monitor.scene.frame.epoch > 5)
    return view


def test_stepping_by_sample_shows_the_hand_calculation(user):
    view = user.example("and")
    assert_array_equal(step(user, view.train.sample_button).weights, [-1, 0, 0])
    assert view.monitor.timeline.place.text() == "Epoch 1, sample 1"
    assert_array_equal(step(user, view.train.epoch_button).weights, [0, 1, 1])
    user.turn_to(view.tabs, "View/Edit Weights")
    assert view.weights.text.toPlainText() == "[1 1]"
    user.turn_to(view.tabs, "Train")
    assert view.train.start_button.text() == "Resume"
    user.train()
    assert_array_equal(weights(user), [-3, 2, 1])


def test_pause_resume_and_stop_keep_the_result(user):
    view = start_endless_run(user)
    start = weights(user)
    step(user, view.train.start_button)
    paused_at = view.monitor.scene.frame.epoch
    step(user, view.train.epoch_button)
    assert view.monitor.scene.frame.epoch == paused_at + 1
    user.click(view.train.start_button)
    user.wait(lambda: view.monitor.scene.frame.epoch > paused_at + 1)
    record = user.finish(view.train.stop_button)
    assert record.stop == "User stop." and not np.array_equal(weights(user), start)
    user.command("undo")
    assert weights(user) is start and user.entry("concrete_net_outputs") is None


def test_cancel_leaves_the_network_untouched(user):
    view = start_endless_run(user)
    before = user.window.workspace.entries
    user.click(view.train.cancel_button)
    user.qtbot.wait(100)
    assert user.window.workspace.entries == before and view.monitor.scene.record is None


def test_deleting_a_network_ends_its_run(user):
    run = start_endless_run(user).session.trainer.run
    assert not user.window.commands.undo.isEnabled()
    user.select("concrete_net")
    user.answer("Cancel")
    user.command("delete")
    assert not run.stop
    user.answer("Discard")
    user.command("delete")
    user.wait(lambda: run.stop)
    assert user.entry("concrete_net") is None


def test_afresh_repeats_continue_goes_on_and_a_new_start_differs(user):
    view = user.example("sine")
    user.fill(view.train.form, epochs=2)
    first, more = user.train(), user.train()
    again, other = user.finish(view.train.afresh_button), user.finish(view.train.new_start_button)
    assert more.perf[0] == first.best_perf
    assert_array_equal(again.perf, first.perf)
    assert other.perf[0] != first.perf[0] and view.session.entry.model.seed == 1
    assert_array_equal(other.split.test, first.split.test)

    runs = view.history.runs
    user.press(runs, "Down")
    user.press(runs, "Space")
    assert view.monitor.scene.record is again
    user.press(runs, "Up")
    assert view.monitor.scene.overlays == (("Run 3 (trainlm)", again),)


def test_the_timeline_moves_the_panels_and_plays(user):
    view = user.example("xor")
    record, timeline = user.train(), view.monitor.timeline
    user.press(timeline.slider, "Home")
    assert view.monitor.scene.model is record.frames[0].model
    user.choose(timeline.speed, "120")
    user.click(timeline.play_button)
    user.wait(lambda: view.monitor.scene.frame is record.frames[-1])


def test_a_mistyped_setting_blocks_the_run_and_says_why(user):
    view = user.example("xor")
    field = view.train.form.fields["epochs"]
    user.type(field.editor, "many")
    assert "whole number" in field.message.text()
    user.click(view.train.start_button)
    assert view.session.trainer.job is None
    user.type(field.editor, "2")
    assert user.train().num_epochs == 2


def test_wrong_sizes_are_named_before_training(user):
    view = user.example("xor")
    user.new_data("short", "[1 0 1]", Role.TARGET)
    user.choose(view.train.data.sources[Role.TARGET], "short")
    assert "4 samples, but the targets have 1 row, 3 samples" in view.train.message.text()


def test_divergence_is_explained(user):
    view = user.example("clusters")
    user.fill(view.train.form, lr=5)
    user.train()
    assert "diverged" in view.monitor.verdict.text() and np.isfinite(weights(user)).all()


def test_editing_and_reinitialising_weights(user):
    view = user.example("xor")
    user.turn_to(view.tabs, "View/Edit Weights")
    tab = view.weights
    user.choose(tab.part, "LW{2,1}")
    user.type(tab.text, "[1 2]")
    assert "must be 1 x 3" in tab.message.text()
    user.type(tab.text, "[1 -2 3/4]")
    user.choose(tab.part, "b{1}")
    user.choose(tab.part, "LW{2,1}")
    user.click(tab.set_button)
    typed = view.session.entry.model
    assert_array_equal(typed["LW{2,1}"], [[1, -2, 0.75]])

    user.turn_to(view.tabs, "Train")
    user.train()
    user.turn_to(view.tabs, "Reinitialize Weights")
    user.click(view.reinitialize.revert_button)
    assert_array_equal(weights(user), typed.weights)
    user.click(view.reinitialize.initialize_button)
    assert_array_equal(weights(user), nn.init(typed, 1).weights)


def test_adapt_with_delay_states(user, worked):
    user.new_data("P", "{2 3 4}", Role.INPUT)
    user.new_data("T", "{3 5 7}", Role.TARGET)
    user.new_data("Pi", "{1}", Role.INPUT_STATES)
    page = user.new("Network")
    user.choose(page.type, "newlin")
    user.fill(page.form, delays="0 1", lr="0,1", bias=False)
    user.click(page.create_button)
    user.turn_to(user.view.tabs, "Adapt")
    user.choose(user.view.adapt.data.sources[Role.INPUT_STATES], "Pi")
    user.finish(user.view.adapt.start_button)
    expected = worked["adapt-dynamic"]["expected"]
    assert_allclose(user.entry("network1_outputs").data, [expected["a"]])
    assert_allclose(user.entry("network1_errors").data, [expected["e"]])
    assert_array_equal(user.entry("network1_inputStates").data, [[4]])


def test_a_deep_network_from_ranges_alone(user):
    page = user.new("Network")
    user.type(page.ranges, "[0 10; 5 5; 2]")
    user.wait(lambda: page.message.is_error)
    user.type(page.ranges, "[0 10; -1 1; 2 3]")
    user.type(page.layers.count, "3")
    user.type(page.layers.output.neurons, "4")
    user.wait(lambda: "3 inputs, 4 outputs, 194 weights" in page.message.text())
    user.click(page.create_button)
    assert user.entry("network1").model.outline == "3-10-10-4"
    assert "Choose inputs and targets" in user.view.monitor.verdict.text()


def test_targets_in_rows_are_transposed_on_request(user):
    user.new_data("p", "[1 2 3 4 5; 2 1 4 3 7]", Role.INPUT)
    user.new_data("t", "[3; 7; 7; 11; 10]", Role.TARGET)
    page = user.new("Network")
    user.choose(page.type, "newlind")
    user.wait(lambda: "5 samples, 2 inputs, 1 target" in page.message.text())
    user.click(page.transpose_buttons["targets"])
    user.click(page.create_button)
    assert_allclose(weights(user), [2, 3, -1])


def test_a_click_spoils_a_pixel_and_the_answer_follows(user):
    view = user.example("strokes")
    user.turn_to(view.tabs, "Adapt")
    user.fill(view.adapt.form, passes=100)
    user.finish(view.adapt.start_button)
    panel = view.monitor.board.panel("patterns")
    user.wait(
        lambda: panel.isVisible() and panel.numbers[1].answers == ["1 0", "0 1", "0 0", "1 1"]
    )
    assert panel.numbers[0][:2] == (3, 3)

    image = user.entry("strokes_inputs").data.values[:, [2]].copy()
    for row in (0, 8, 2, 6):  # one diagonal becomes the other
        user.click(panel.figure, panel.boxes(panel.numbers)[2, row].center().toPoint())
        image[row] = 1 - image[row]
        expected = " ".join(f"{y:g}" for y in nn.sim(view.session.entry.model, image)[:, 0])
        assert panel.numbers[1].answers[2] == expected
    assert (expected, panel.numbers[1].wanted[2]) == ("1 1", "0 0")
    user.press(panel.figure, "Escape")
    assert panel.numbers[1].answers[2] == "0 0"


def test_a_transfer_function_of_ones_own(user):
    user.example("sine")
    page = user.new("Network")
    choice = page.layers.rows[0].transfer
    user.choose(choice.menu, "own")
    user.type(choice.expression, "n/(1+abs(n")
    user.click(page.create_button)
    assert choice.message.is_error and user.entry("network1") is None
    user.type(choice.expression, "n/(1+abs(n))")
    user.click(page.create_button)
    record = user.train()
    assert record.perf[-1] < 0.05
    assert user.window.workspace.own_transfers() == ["n/(1+abs(n))"]


def test_samples_that_were_trained_on_are_never_called_test(user):
    view = user.example("sine")
    first = user.train()
    user.new_data("p", "sine_inputs(2:end)", Role.INPUT)
    user.new_data("t", "sine_targets(2:end)", Role.TARGET)
    user.choose(view.train.data.sources[Role.INPUT], "p")
    user.choose(view.train.data.sources[Role.TARGET], "t")
    second = user.train()
    assert not np.intersect1d(second.split.test + 1, first.split.train).size
    assert "Train Afresh gives the full split" in view.monitor.verdict.text()
    assert len(user.finish(view.train.afresh_button).split.test) == 15


def test_the_weights_of_another_epoch_are_used_only_on_request(user):
    view = user.example("xor")
    record, monitor = user.train(), view.monitor
    trained = view.session.entry.model
    user.press(monitor.timeline.slider, "Home")
    user.wait(lambda: "at epoch 0" in monitor.headline.text())
    user.turn_to(view.tabs, "View/Edit Weights")
    for name, text in [("b{1}", "[1 2 3]"), ("b{2}", "4")]:
        user.choose(view.weights.part, name)
        user.type(view.weights.text, text)
    user.click(view.weights.set_button)
    assert_array_equal(
        weights(user), trained.with_part("b{1}", [1, 2, 3]).with_part("b{2}", 4).weights
    )

    user.command("undo")
    user.press(monitor.timeline.slider, "Home")
    user.click(monitor.use_button)
    assert_array_equal(weights(user), record.frames[0].model.weights)


def test_a_perceptron_that_fails_is_offered_the_separability_check(user):
    user.example("xor")
    page = user.new("Network")
    user.choose(page.type, "newp")
    user.click(page.create_button)
    assert not user.view.monitor.separability_button.isVisible()
    user.train()
    user.click(user.view.monitor.separability_button)
    dialog = user.view.findChild(SeparabilityDialog)
    user.wait(lambda: dialog.found is not None)
    assert "not" in dialog.verdict.text().lower()


def test_the_tools_and_the_race_open_from_the_window(user):
    user.click(user.example("xor").train.compare_button)
    for action in user.window.commands.tools.values():
        action.trigger()
    titles = [user.window.tabs.tabText(k) for k in range(2, user.window.tabs.count())]
    assert titles == ["Compare on xor_net", *user.window.commands.tools]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_trains_repeats_and_draws_all_its_panels(user, name, tmp_path):
    view = user.example(name)
    model = view.session.entry.model
    if not objection_to(model, "split", "dividetrain"):  # a Mamdani system cannot be trained
        user.turn_to(view.tabs, "Train")
        record = user.train()
        again = repeated(user.window.workspace.entries, tmp_path / "lab.py")[1]["record"]
        assert_array_equal(again.perf, record.perf)
    board = view.monitor.board
    for panel in board.toggles:
        board.set_shown(panel, True)
    user.wait(lambda: not board.busy)
    assert not view.grab().isNull() and not view.train.message.is_error
    assert [
        board.panel(each).message.text()
        for each in board.shown
        if board.panel(each).message.is_error
    ] == []


@pytest.mark.parametrize(("example", "kind"), [("elman", "newelm"), ("jordan", "newjordan")])
def test_a_context_learns_what_a_static_network_cannot(user, example, kind):
    user.example(example)
    errors = {}
    for each in ("newff", kind):
        page = user.new("Network")
        user.choose(page.type, each)
        user.fill(page.form, train_fcn="trainlm")
        user.type(page.layers.rows[0].neurons, "5")
        user.click(page.create_button)
        errors[each] = user.train().best_tperf
    assert errors[kind] < 1e-3 and errors["newff"] > 0.15


def test_one_click_closes_the_loop_and_it_trains_in_either_form(user):
    view = user.example("plant")
    opened = user.train()
    user.click(view.monitor.loop_button)
    assert (
        "LW{1,2}" in view.session.entry.model.parts
        and view.monitor.loop_button.text() == "Open Loop"
    )
    closed = user.train()
    assert opened.best_perf < closed.perf[0] and closed.perf[-1] < closed.perf[0]
    assert user.entry("plant_net_layerStates").data.shape == (6, 2)


def test_a_loop_cannot_be_closed_while_its_run_gets_ready(user):
    view = user.example("plant")
    user.wait(view.monitor.loop_button.isVisible)
    view.train.epoch_button.click()
    assert view.training and not view.monitor.loop_button.isVisible()
    view.train.cancel_button.click()
    user.wait(view.monitor.loop_button.isVisible)


def test_a_nar_network_is_offered_whatever_targets_are_chosen(user):
    user.example("iris")
    page = user.window.creator.network
    page.type.choose("narnet")
    page.type.activated.emit(page.type.currentIndex())
    user.wait(lambda: "4 outputs" in page.message.text())


def test_a_matrix_becomes_a_sequence_on_request(user):
    user.example("sine")
    page = user.new("Network")
    user.choose(page.type, "newelm")
    user.click(page.sequence_button)
    assert user.entry("sine_inputs").data.lengths == (101,)


def test_a_circuit_asks_for_no_data(user):
    user.click(user.window.start.lessons["logic"])
    assert "needs no data" in user.view.monitor.verdict.text()


def test_a_type_without_inputs_drops_the_settings_of_the_last(user):
    user.example("sine")
    page = user.new("Network")
    user.fill(page.form, scaling="processpca")
    user.choose(page.type, "mcculloch_pitts")
    assert page.inputs.entry is None and "scaling" not in page._keywords


def test_a_network_without_weights_says_so(user):
    net = disconnect(set_layer(nn.newp([[0, 1]], neurons=1), 1, bias=False), "in1", 1)
    user.window.workspace.put("Add", entry := ModelEntry("bare", net))
    user.window.tabs.open_entry(entry).show_tab("View/Edit Weights")
    assert "no weights" in user.view.weights.about.text()
    assert not user.view.weights.set_button.isEnabled()
