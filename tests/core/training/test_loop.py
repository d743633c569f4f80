import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nndesk.core as nn
from nndesk.core.training import record as records
from nndesk.core.training.algorithm import Algorithm
from nndesk.core.training.cautions import dropped_inputs, remarks_on
from nndesk.core.training.checks import transpositions
from nndesk.core.training.loop import Run
from nndesk.core.training.plan import Plan

XOR = np.array([[0, 0, 1, 1], [0, 1, 0, 1]]), [0, 1, 1, 0]


def rmse_on_test_rows(net, record, p, t):
    return np.sqrt(np.mean((np.asarray(t) - nn.sim(net, p))[:, record.split.test] ** 2))


def test_concrete_with_defaults(concrete):
    net, record = nn.train(nn.newff(*concrete), *concrete)
    assert rmse_on_test_rows(net, record, *concrete) < 7.5
    assert record.best_tperf == pytest.approx(rmse_on_test_rows(net, record, *concrete) ** 2)


@pytest.mark.parametrize("unit", [1e6, 1e-6])
def test_the_fit_does_not_depend_on_units(concrete, unit):
    p, t = concrete
    net, record = nn.train(nn.newff(p, t), p, t)
    other, other_record = nn.train(nn.newff(p, t.values * unit), p, t.values * unit)
    assert other_record.best_epoch == record.best_epoch
    assert_allclose(nn.sim(other, p) / unit, nn.sim(net, p), rtol=1e-7)
    assert_allclose(other_record.perf / unit**2, record.perf, rtol=1e-7)


def test_penguins_with_defaults(penguins):
    p, t = penguins
    net, record = nn.train(nn.patternnet(p, t), p, t)
    y = nn.sim(net, p)
    assert_allclose(y.sum(axis=0), 1)
    assert np.mean((y.argmax(axis=0) == t.values.argmax(axis=0))[record.split.test]) > 0.95


def test_class_weights_find_the_rare_class():
    rng = np.random.default_rng(0)
    t = np.arange(600) < 30
    p = rng.normal(size=600) + 1.5 * t
    recalls = [
        np.mean(nn.sim(nn.train(net, p, t)[0], p)[0, t] > 0.5)
        for net in (
            nn.patternnet(p, t, hidden=2, class_weights=w) for w in (None, "balanced", [1, 19])
        )
    ]
    assert recalls[0] < 0.4 and min(recalls[1:]) > 0.6


def test_xor_trains_whole_and_a_perceptron_says_why_it_cannot(user_cases):
    expected = user_cases["R03"]["expected"]
    net, record = nn.train(nn.newff(*XOR, hidden=3), *XOR)
    assert [len(rows) for _, rows in record.split.subsets()] == [expected["train_rows"]]
    assert_array_equal(np.round(nn.sim(net, XOR[0]))[0], expected["rounded_outputs"])
    assert np.mean((nn.sim(nn.newlind(*XOR), XOR[0]) - XOR[1]) ** 2) == pytest.approx(0.25)
    assert "no separating line was found" in nn.train(nn.newp(*XOR), *XOR, epochs=50)[1].summary


def test_validation_stop_keeps_the_best_epoch(user_cases):
    errors, expected = user_cases["R09"]["input"], user_cases["R09"]["expected"]

    class Scripted(Algorithm):
        def steps(self, objective, w):
            for mse in [*errors["validation_mse_from_epoch_0"], 0.1]:
                yield objective.step(np.array([np.sqrt(mse), 0]))

    p = t = nn.Data(np.zeros(40))
    net = nn.newlin(p, t, split="dividerand")
    run = Run(net, p, t, replace(Plan.of(net.settings), algorithm=Scripted()))
    run.advance()
    record = run.record()
    assert (record.num_epochs, record.best_epoch) == (
        expected["stop_epoch"],
        expected["kept_epoch"],
    )
    assert run.model.weights[0] ** 2 == pytest.approx(expected["kept_validation_mse"])
    assert record.frames[record.kept_index].model is run.model
    assert "Stopped at epoch 9" in record.summary and "epoch 3, the best" in record.summary


def test_without_validation_the_last_weights_are_kept(concrete):
    _, record = nn.train(nn.newff(*concrete), *concrete, max_fail=0, epochs=12)
    assert record.best_epoch == 12 and np.isnan(record.vperf).all()
    assert len(record.split.test) == 155


def test_the_goal_is_in_target_units(concrete):
    _, record = nn.train(nn.newff(*concrete), *concrete, goal=60)
    assert record.stop == "Performance goal met." and record.perf[-1] <= 60 < record.perf[-2]


@pytest.mark.parametrize(
    ("constructor", "settings", "advice"),
    [
        (nn.newlin, {}, r"learning rate \(lr\) under 5.\d+e-10"),
        (nn.newff, {"train_fcn": "traingd", "lr": 500, "max_fail": 0}, "lower learning rate"),
        (nn.newlin, {"train_fcn": "trainc"}, "learning rate"),
    ],
)
def test_divergence_stops_with_finite_weights_and_advice(concrete, constructor, settings, advice):
    with pytest.warns(UserWarning, match=f"diverged.*{advice}"):
        net, record = nn.train(constructor(*concrete, **settings), *concrete)
    assert record.stop == "Training diverged."
    assert np.isfinite(nn.sim(net, concrete[0])).all() and np.isfinite(record.perf).all()


def test_logsig_outputs_reach_all_targets():
    p = np.linspace(0, 1, 15)
    net, _ = nn.train(nn.newff(p, 10 + 5 * p, transfer=["tansig", "logsig"]), p, 10 + 5 * p)
    assert_allclose(nn.sim(net, p)[0], 10 + 5 * p, atol=0.05)
    matlab = nn.newff(p, p, transfer=["tansig", "logsig"], like_matlab=True)
    assert "some cannot be reached" in remarks_on(matlab, nn.Data(p), 15)[0]


def test_constant_rows_are_named_and_still_accepted():
    p, t = np.array([[1, 2, 3, 4], [7, 7, 7, 7]]), [[2, 4, 6, 8], [5, 5, 5, 5]]
    net, _ = nn.train(nn.newff(p, t, hidden=2), p, t)
    assert dropped_inputs(net.graph) == "Constant, and so ignored: p2."
    assert_allclose(nn.sim(net, p), t, atol=1e-3)


def test_missing_targets_are_left_out():
    p, t = np.arange(6.0), np.array([1, 3, np.nan, 7, 9, 11])
    for net in (nn.newlind(p, t), nn.train(nn.newlin(p, t), p, t, epochs=3000)[0]):
        assert_allclose(net.weights, [1, 2], atol=1e-4)


def test_the_only_orientation_that_fits_is_proposed(user_cases):
    p, t = map(nn.Data, user_cases["R02"]["input"].values())
    assert transpositions(p, t) == {"targets": "5 samples, 2 inputs, 1 target"}
    assert len(transpositions(nn.Data(np.ones((3, 3))), nn.Data(np.ones((3, 1))))) == 2
    with pytest.raises(nn.NndeskError, match="Transposing the targets gives 5 samples"):
        nn.newlind(p, t)
    assert_allclose(nn.newlind(p, t.values.T).weights, [2, 3, -1])


def test_the_timeline_is_thinned_but_keeps_its_landmarks(concrete, monkeypatch):
    monkeypatch.setattr(records, "MOST_FRAMES", 10)
    net = nn.newff(*concrete, train_fcn="trainscg")
    trained, record = nn.train(net, *concrete, epochs=301, max_fail=999)
    epochs = [frame.epoch for frame in record.frames]
    assert len(epochs) <= 13 and epochs == sorted(epochs) and (epochs[0], epochs[-1]) == (0, 301)
    assert record.frames[record.kept_index].model is trained


def test_another_thread_can_stop_a_run(concrete):
    net = nn.newff(*concrete, train_fcn="traingd", epochs=10**9, max_fail=0, min_grad=0)
    run = Run(net, *concrete, Plan.of(net.settings))
    threading.Timer(0.05, run.interrupt).start()
    run.advance()
    assert run.record().stop == "User stop."


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: nn.newff(*XOR, hiden=3), "no setting called 'hiden'; did you mean hidden"),
        (
            lambda: nn.newff(*XOR, hidden=0),
            r"\(hidden\) must be whole numbers of at least 1, not 0",
        ),
        (lambda: nn.newff(*XOR, hidden=10**8), "limit is 10,000,000"),
        (lambda: nn.newff(*XOR, transfer=["tansg"]), "did you mean tansig"),
        (lambda: nn.newff(*XOR, transfer=["tansig"] * 3), "3 transfer functions for 2 layers"),
        (lambda: nn.newff(*XOR, neurons=5), "are set by hidden"),
        (lambda: nn.newff([1, np.nan], [1, 2]), "Input p is missing .* sample 2"),
        (lambda: nn.newff([1, 2], [1, np.inf]), "Target t is infinite in sample 2"),
        (lambda: nn.newff([], []), "inputs are empty"),
        (lambda: nn.newff(), "input data or input ranges"),
        (lambda: nn.newlind(ranges=[[0, 1]]), "needs inputs and targets"),
        (lambda: nn.patternnet([1, 2, 3], [1, 2, 3]), "ind2vec"),
        (lambda: nn.train(nn.newp(*XOR), XOR[0]), "learns from targets"),
        (lambda: nn.train(nn.newp(*XOR), XOR[0], [0, 1]), "4 samples, but the targets have"),
        (lambda: nn.train(nn.newp(*XOR), XOR[0], XOR[0]), "takes 1 target row"),
        (lambda: nn.train(nn.newp(*XOR), *XOR, train_fcn="traingd"), "hardlim in layer 1 has none"),
        (lambda: nn.train(nn.newff(*XOR), *XOR, epochs=-1), "whole number of at least 0"),
        (lambda: nn.train(nn.newff(*XOR), *XOR, sigma=1), "of trainscg, but .* uses trainlm"),
        (lambda: nn.train(nn.newff(*XOR), *XOR, perform_fcn="mae"), "cannot minimise mae"),
        (lambda: nn.train(nn.newff(*XOR), *XOR, perform_fcn="crossentropy"), "between 0 and 1"),
        (lambda: nn.train(nn.newff(*XOR), *XOR, val_ratio=0.9), "add up to less than 1"),
        (
            lambda: nn.train(nn.newff(*XOR), *XOR, class_weights=[1]),
            "2 classes, but 1 class weight",
        ),
        (lambda: nn.train(nn.newff(*XOR, hidden=3000), *XOR), "Train it with trainscg"),
        (lambda: nn.adapt(nn.newff(*XOR), *XOR, learn_fcn="learnp"), "hidden neurons"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(nn.NndeskError, match=message):
        mistake()


def test_targets_out_of_a_perceptrons_reach_are_named():
    t = [-1, -1, -1, 1]
    assert "use hardlims" in nn.train(nn.newp(XOR[0], t), XOR[0], t, epochs=9)[1].summary


@pytest.mark.parametrize(
    "kind", ["newff", "newlin", "newelm", "newc", "newsom", "newart", "newanfis"]
)
def test_a_finished_run_frees_its_arrays_without_waiting_for_the_collector(kind):
    p = np.random.default_rng(0).uniform(size=(2, 30))
    net = getattr(nn, kind)(p, p[:1])
    t = nn.Data(p[:1]) if net.takes_targets else None
    gc.disable()
    try:
        run = Run(net, nn.Data(p), t, Plan.of({**net.settings, "epochs": 2}))
        run.advance()
        objective = weakref.ref(run._objective)
        del run
        assert objective() is None
    finally:
        gc.enable()


@pytest.mark.filterwarnings("ignore:Stopped at")
def test_the_advised_rate_suits_sequences_that_learn_side_by_side():
    p = nn.sequences([[[3.0, 2.0]]] * 10)
    net = nn.newlin(p, p, train_fcn="trains")
    advised = float(nn.train(net, p, p, lr=1)[1].summary.split("under ")[1].rstrip("."))
    record = nn.train(net, p, p, lr=0.9 * advised, epochs=20)[1]
    assert record.perf[-1] < record.perf[0]


@pytest.mark.parametrize("build", [nn.newc, nn.newart, nn.boltzmann])
def test_new_starting_weights_forget_the_ranges_of_earlier_runs(build):
    trained = nn.train(build(np.eye(3)), np.eye(3), epochs=1)[0]
    assert trained.trained_ranges.size and not nn.init(trained).trained_ranges.size


@pytest.mark.filterwarnings("ignore:Target")
def test_a_fall_from_a_huge_first_error_is_no_exact_fit():
    p, t = XOR[0], np.add(XOR[1], 1e9)
    record = nn.train(nn.newlin(p, t, lr=0.1), p, t, epochs=500)[1]
    assert record.perf[-1] == pytest.approx(0.25, rel=0.01) and "exactly" not in record.summary
