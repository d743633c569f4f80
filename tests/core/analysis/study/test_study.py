from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nndesk.core as nn
from nndesk.core.analysis.study import workers
from nndesk.core.analysis.study.calls import sweeping
from nndesk.core.analysis.study.candidates import values_of
from nndesk.core.analysis.study.findings import Standing
from nndesk.core.analysis.study.trials import kept_restart
from nndesk.core.formats.project import read_project, write_project
from nndesk.core.models.model_type import RECIPES
from nndesk.core.workspace.entries import DataEntry, Role
from nndesk.core.workspace.studies import adopted, blueprint

random = np.random.default_rng(0)
P = random.uniform(-2, 2, (2, 80))
T = np.sin(2 * P[:1]) + 0.3 * P[1:] + random.normal(0, 0.1, (1, 80))
QUICK = {"restarts": 1, "epochs": 15, "workers": 1}


def prepared(sweep, p=P, t=T, kind=None, **settings):
    return sweeping(nn.Data(p), nn.Data(t), sweep, kind, None, QUICK | settings)


def test_restarts_are_chosen_by_validation_and_their_spread_is_told(user_cases):
    case = user_cases["R04"]
    runs, expected = {run["seed"]: run for run in case["input"]["restart_mse"]}, case["expected"]
    seed = kept_restart({seed: run["val"] for seed, run in runs.items()})
    assert (seed, runs[seed]["test"]) == (expected["chosen_seed"], expected["reported_test_mse"])
    spread = Standing("", restarts=tuple(run["test"] for run in runs.values())).restart_spread
    assert_allclose(spread, [expected["test_mean"], expected["test_sample_sd"]])


def test_the_model_is_the_restart_with_the_lowest_validation_error_and_repeats():
    found = nn.study(P, T, {"hidden": [3]}, **QUICK | {"restarts": 4})
    runs = [
        nn.train(nn.newff(P, T, hidden=3, seed=k, epochs=15, test_ratio=0), P, T) for k in range(4)
    ]
    net, _ = min(runs, key=lambda run: run[1].vperf.min())
    assert_array_equal(found.model.weights, net.weights)
    assert len(found.standings[0].restarts) == len(found.restarts) == 4


def test_the_smallest_network_that_is_about_as_good_is_chosen():
    found = nn.study(P, T, {"hidden": "1, 4, 5, 6"}, **QUICK | {"restarts": 3, "epochs": 40})
    best = min(found.standings, key=lambda line: line.error)
    close = [
        s
        for s in found.standings
        if s.error**2 <= best.error * (best.error + 2 * best.standard_error)
    ]
    assert found.standings[found.chosen] is close[0] is not found.standings[0]
    assert found.estimate["y"]["RMSE"] < 0.2 < found.baseline.error


def test_a_linear_candidate_gives_the_textbook_leave_one_out_error():
    x = np.vstack([P, np.ones(80)]).T
    hat = x @ np.linalg.pinv(x)
    press = (T[0] - hat @ T[0]) / (1 - hat.diagonal())
    found = nn.study(P, T, type="newlind", scheme="loo", workers=1)
    rmse = np.sqrt(np.mean(press**2))
    assert_allclose([found.estimate["y"]["RMSE"], found.baseline.error], rmse)
    assert "The linear fit does about as well" in str(found)


def test_noise_is_not_explained():
    def r2(seed):
        noise = np.random.default_rng(seed).normal(size=(4, 30))
        return nn.study(noise[:3], noise[3:], {"hidden": "1:4"}, **QUICK).estimate["y"]["R2"]

    assert np.mean([r2(seed) for seed in range(6)]) < 0


@pytest.mark.parametrize("scheme", ["kfold", "holdout", "time"])
def test_the_targets_behind_an_estimate_change_nothing_that_is_done_for_them(scheme):
    def outcome(t):
        study = prepared({"hidden": "1:3"}, t=np.vstack([t, t**2]), scheme=scheme)
        study.run()
        return study.winner().findings, study.layout.folds[0].held

    before, rows = outcome(T)
    changed = T.copy()
    changed[0, rows] = random.normal(0, 50, len(rows))
    after, _ = outcome(changed)
    assert after.choices[0] == before.choices[0]
    assert_array_equal(after.predicted[:, rows], before.predicted[:, rows])


def test_grouping_concrete_by_mix_gives_a_higher_error(concrete):
    def rmse(groups):
        found = nn.study(*concrete, groups=groups, restarts=1, workers=1, epochs=40)
        return next(iter(found.estimate.values()))["RMSE"]

    assert rmse(concrete[0].values[:7]) > 1.08 * rmse(None)


def test_each_output_is_estimated_in_its_own_units():
    t = np.vstack([1000 * P[:1] + T, random.normal(0, 0.001, (1, 80))])
    found = nn.study(P, t, {"hidden": [2]}, **QUICK)
    assert found.estimate["y1"]["R2"] > 0.99 and found.estimate["y2"]["R2"] < 0
    assert "y2: worse than its mean" in found.headline and found.measure == "Relative RMSE"


def test_a_classifier_stands_beside_the_majority_class(user_cases):
    case = user_cases["R11"]
    found = nn.study(np.zeros((1, 20)) + np.arange(20) % 2, case["input"]["true"], **QUICK)
    assert found.baseline.label == "majority class"
    assert_allclose(1 - found.baseline.error, case["expected"]["majority_baseline"])
    assert found.estimate["class"]["recall"] == case["expected"]["recall"]
    assert "no better than the majority class" in found.headline


@pytest.mark.parametrize(
    "kind", [k for k in RECIPES if RECIPES[k].takes_targets and RECIPES[k].needs_inputs]
)
def test_every_supervised_type_can_be_studied(kind):
    p, t = nn.Data(P[:, :40]), T[:, :40]
    if RECIPES[kind].for_classes:
        t = np.where(t[0] > 0, "up", "down")
    elif kind in ("newp", "madaline"):
        t = np.where(t > 0, 1, 0 if kind == "newp" else -1)
    elif {"delays", "alpha", "layer_delays"} & set(RECIPES[kind].params()):
        p = nn.sequence(t if kind == "narnet" else p)
    settings = {} if RECIPES[kind].designed else {"epochs": 2}
    settings |= {"inference": "sugeno"} if "inference" in RECIPES[kind].params() else {}
    found = nn.study(p, t, type=kind, restarts=1, workers=1, **settings)
    assert found.model.kind == kind and len(found.judged) >= 20
    assert np.isfinite([found.standings[0].error, found.baseline.error]).all()


def test_a_network_of_ones_own_keeps_its_design_and_is_scaled_anew():
    net = nn.connect(nn.newff(10 * P, 10 * T, hidden=3), "in", 2)
    found = nn.study(P, T, {"train_fcn": "trainlm trainscg"}, type=net, **QUICK)
    assert list(found.model.parts) == list(net.parts)
    assert_allclose(found.model.graph.inputs[0].scaled_ranges, [[-1, 1]] * 2)


def test_results_do_not_depend_on_the_workers(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "WORTH_PROCESSES", -1)
    monkeypatch.setattr(workers, "LARGE", np.size(T))  # the inputs go through a file

    def found(**where):
        findings = nn.study(P, T, {"hidden": "2:3"}, **QUICK | {"restarts": 2} | where)
        return findings.as_json(), findings.model.weights.tolist()

    local = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with distributed.LocalCluster(**local) as cluster:
        assert found(workers=1) == found(workers=2) == found(scheduler=cluster.scheduler_address)


def test_what_workers_train_brings_no_copy_of_the_data(monkeypatch):
    monkeypatch.setattr(workers, "WORTH_PROCESSES", -1)
    (study := prepared({"hidden": [2]})).run()
    study.workers.count, study.workers.window_turns = 2, (1, tuple)
    p, t = study.winner().origin.arguments
    assert p is study.p and t is study.t


def test_a_sweep_of_types_refuses_one_without_targets():
    with pytest.raises(nn.NndeskError, match="newsom does not"):
        nn.study(P, T, {"type": "newff, newsom"})


def test_cancel_keeps_what_is_finished():
    study = prepared({"hidden": "1:9"})
    study.run(lambda: len(study.finished) == 2 and study.cancel())
    assert study.progress.share == pytest.approx(2 / 9)
    found = study.winner().findings
    assert len(found.standings) == 2 and "7 candidates unfinished" in found.remarks[0]


def test_a_candidate_that_fails_is_named_and_the_others_go_on():
    found = nn.study(P, T, {"hidden": [2, 4000]}, **QUICK)
    assert found.chosen == 0 and "trainlm takes up to 10,000 weights" in found.standings[1].problem


@pytest.mark.parametrize(
    ("kind", "name", "text", "values"),
    [
        ("newff", "hidden", "2 : 4, [5 5]; 9", [(2,), (3,), (4,), (5, 5), (9,)]),
        ("newff", "hidden", "[], 2:2:4", [(), (2,), (4,)]),
        ("narnet", "delays", "1:2 [1 12]", [(1,), (1, 2), (1, 12)]),
        ("newff", "maxfrac", "0.5, 10.^(-2:-1)", [0.5, 0.01, 0.1]),
    ],
)
def test_values_as_they_are_typed(kind, name, text, values):
    assert values_of(RECIPES[kind].params()[name], text) == values


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        ({"hiden": "2:3"}, "did you mean hidden"),
        ({"hidden": "5:2"}, "at least one value"),
        ({"hidden": "0:3"}, "at least 1"),
        ({"hidden": "1:100", "mu": "1:100"}, "10,000 candidates"),
        ({"hidden": range(1, 10**12)}, "up to 2,000 values"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_fit(sweep, cause):
    with pytest.raises(nn.NndeskError, match=cause):
        prepared(sweep)


def test_the_adopted_network_keeps_its_findings_and_can_be_studied_again(tmp_path):
    study = prepared({"hidden": [3], "depth": "1:2"})
    study.run()
    data = DataEntry("p", Role.INPUT, study.p), DataEntry("t", Role.TARGET, study.t)
    entry = adopted(study.winner(), "net", *data)
    write_project(path := tmp_path / "a.nndesk", [*data, entry])
    again = read_project(path)[-1]
    assert again.standing_run and str(again.standing_findings) == str(entry.findings)
    kind, keywords = blueprint(again)
    assert kind == "newff" and keywords["hidden"] in [(3,), (3, 3)] and keywords["epochs"] == 15


@pytest.mark.parametrize(
    ("call", "settings"),
    [
        (nn.study, {"seconds": 5}),
        (nn.study, {"holdout": 0.3}),
        (nn.study, {"scheme": "loo", "folds": 3}),
        (nn.find_best, {"restarts": 5}),
        (nn.find_best, {"hidden": 5}),
    ],
)
def test_a_setting_without_effect_is_refused(call, settings):
    with pytest.raises(nn.NndeskError, match=f"{[*settings][-1]} would have no effect"):
        call(P, T, **settings)


def test_a_design_may_go_on_with_another_algorithm():
    found = nn.study(P, T, {"lr": [0.01]}, type="newrbf", train_fcn="trainr", **QUICK)
    assert found.model.settings["train_fcn"] == "trainr"
    assert found.estimate["y"]["R2"] > 0.8


def test_the_method_says_what_picked_the_restarts_and_who_shared_a_choice():
    def method(sweep, rows=80, **settings):
        return nn.study(P[:, :rows], T[:, :rows], sweep, **QUICK | settings, hidden=1).method

    assert "restarts by validation error." in method({}, restarts=2)
    assert "restarts by training error." in method({}, 15, restarts=2, train_fcn="trainlm")
    assert "trained by trainbr" in method({}, 27)
    assert "restarts by training error." in method({}, restarts=2, train_fcn="trainbr")
    assert "was chosen" not in method({})
    assert "each of 5 blocks of folds" in method({"mu": [0.1, 1]}, 12, scheme="loo")


def test_weights_that_have_seen_the_rows_do_not_enter_the_folds():
    system = nn.newanfis(P, T)
    with pytest.raises(nn.NndeskError, match="before training"):
        nn.study(P, T, type=nn.train(system, P, T, epochs=3)[0], **QUICK)
    net = nn.train(nn.newff(P, T, hidden=3), P, T, epochs=5)[0]
    assert "given weight" not in str(nn.study(P, T, type=net, **QUICK))
    with pytest.raises(nn.NndeskError, match="6 of its weights"):
        nn.study(P, T, type=nn.connect(net, "in", 1, frozen=True), **QUICK)
    untrained = nn.connect(nn.newff(P, T, hidden=3), "in", 1, frozen=True)
    assert "6 given weights" in str(nn.study(P, T, type=untrained, **QUICK))


def test_repeated_rows_are_told_of_unless_they_are_grouped():
    p, t = np.tile(P[:, :20], 2), np.vstack([T[:, :40], P[:1, :40]])
    text = str(nn.study(p, t, type="newlind"))
    assert "20 of the 40 rows repeat" in text
    assert text.count("Held out") == 2
    assert "repeat" not in str(nn.study(p, t, type="newlind", groups=p))


def test_an_estimate_ends_with_any_edit_though_the_weights_stay():
    study = prepared({}, kind="newanfis", epochs=2)
    study.run()
    data = DataEntry("p", Role.INPUT, study.p), DataEntry("t", Role.TARGET, study.t)
    entry = adopted(study.winner(), "net", *data)
    system = entry.model
    assert replace(entry, model=system.with_settings({"epochs": 9})).standing_findings
    edited = system.edited(logic=replace(system.logic, defuzzifier="wtsum"))
    assert_array_equal(edited.weights, system.weights)
    assert replace(entry, model=edited).standing_findings is None
