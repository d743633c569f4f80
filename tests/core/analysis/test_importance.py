import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nndesk.core as nn
from nndesk.app.main import main
from nndesk.core.analysis import importance as module
from nndesk.core.base.variables import Variable
from nndesk.core.formats.files import save_entries
from nndesk.core.workspace.entries import ModelEntry
from nndesk.core.workspace.from_script import linked_entries

P = np.random.default_rng(0).uniform(-1, 1, (3, 200)) * [[1], [50], [0.01]]
T = 3 * P[0] + P[1] / 50


def with_parts(net, **parts):
    for name, values in parts.items():
        net = net.with_part(f"{name[:2]}{{{name[2]},{name[3]}}}", values)
    return net


@pytest.fixture(scope="module")
def trained():
    return nn.train(nn.newff(P, T, hidden=3), P, T, epochs=30)


def test_r17(user_cases):
    given, expected = user_cases["R17"]["input"], user_cases["R17"]["expected"]
    blank = nn.newff(nn.Data(P, variables=tuple(map(Variable, given["inputs"]))), T, hidden=2)
    others = [
        with_parts(blank, IW11=[olden, [0, 0, 0]], LW21=[1, 0])
        for olden in given["olden_of_two_other_restarts"]
    ]
    found = nn.importance(with_parts(blank, IW11=given["IW"], LW21=given["LW"]), restarts=others)
    assert_allclose(found["olden"].values, expected["olden"])
    assert_allclose(found["garson"].values, expected["garson_percent_output_weighted"])
    assert_allclose(found["garson_unweighted"].values, expected["garson_percent_unweighted"])
    assert_allclose(found["olden"].mean, expected["olden_mean"])
    assert_allclose(found["olden"].sd, expected["olden_sample_sd"])
    assert found["olden"].unstable == ["b"]
    assert "b *" in str(found)
    assert "Garson, unweighted" in str(found)
    assert "needs inputs and targets" in found.refused["permutation"]


def test_shuffling_a_linear_model_costs_what_theory_says():
    found = nn.importance(nn.newlind(P, T), P, T, repeats=200)
    expected = np.sqrt(2) * np.array([3, 1 / 50, 0]) * P.std(axis=1)
    assert_allclose(found["permutation"].values, expected, rtol=0.01, atol=1e-9)
    assert "none are known to be held out" in found.samples


def test_unscaled_inputs_count_as_if_scaled():
    olden = nn.importance(nn.newlind(P, T))["olden"].values
    assert_allclose(olden, np.array([3, 1 / 50, 0]) * np.ptp(P, axis=1) / 2, atol=1e-9)


def test_only_test_samples_are_used(trained):
    net, record = trained
    found = nn.importance(net, P, T, record)
    spoilt = np.where(np.isin(np.arange(200), record.split.test), T, 99)
    again = nn.importance(net, P, spoilt, record)
    assert_array_equal(again["permutation"].values, found["permutation"].values)
    assert found.samples == "Each input was shuffled 10 times among the 30 test samples."


def test_batches_change_nothing_and_a_draw_of_samples_is_stated(trained, monkeypatch):
    whole = nn.importance(trained[0], P, T)["permutation"].shuffles
    monkeypatch.setattr(module, "BATCH_CELLS", 2000)
    assert_allclose(nn.importance(trained[0], P, T)["permutation"].shuffles, whole, atol=1e-12)
    monkeypatch.setattr(module, "MOST_SAMPLES", 50)
    assert "50 of the 200 samples" in nn.importance(trained[0], P, T).samples


def test_a_text_column_is_shuffled_as_one_input(penguins, monkeypatch):
    p, t = penguins
    net, record = nn.train(nn.patternnet(p, t, hidden=4), p, t, epochs=30)
    respond, seen = nn.Network.respond, []
    monkeypatch.setattr(nn.Network, "respond", lambda n, x: seen.append(x[:3] + 0) or respond(n, x))
    found = nn.importance(net, p, t, record)
    assert all((island.sum(axis=0) == 1).all() for island in seen)
    names = [variable.name for variable in p.variables]
    assert found["permutation"].inputs == found["garson"].inputs == names
    assert found["permutation"].values.max() > 10
    assert found["olden", "species=Gentoo"].inputs == p.row_names("p")
    assert found["garson"].values.sum() == pytest.approx(100)


@pytest.mark.parametrize("make", [nn.newff, nn.newcf])
def test_olden_is_the_slope_at_the_middle_of_a_network_without_biases(make):
    t = np.array([T, P[2]])
    net = make(P, t, hidden=[4, 3])
    for name in (name for name in net.parts if name.startswith("b")):
        net = net.with_part(name, 0 * net[name])
    middle, half = (P.min(axis=1) + P.max(axis=1))[:, None] / 2, np.ptp(P, axis=1) / 2
    rise = nn.sim(net, middle + 1e-6 * np.diag(half)) - nn.sim(net, middle)
    slopes = rise / 1e-6 / (np.ptp(t, axis=1, keepdims=True) / 2)
    found = nn.importance(net)
    assert_allclose([each.values for each in found.rankings["olden"]], slopes, atol=1e-4)
    assert ("garson_unweighted" in found.refused) == (make is nn.newcf)


def test_an_average_reads_as_one_wide_network():
    a, b = (nn.newff(P, T, hidden=2, seed=seed) for seed in (1, 2))
    wide = with_parts(
        nn.newff(P, T, hidden=4),
        IW11=np.vstack([a["IW{1,1}"], b["IW{1,1}"]]),
        LW21=np.hstack([a["LW{2,1}"], b["LW{2,1}"]]) / 2,
    )
    found, expected = nn.importance(nn.average([a, b])), nn.importance(wide)
    for method in ("olden", "garson", "garson_unweighted"):
        assert_allclose(found[method].values, expected[method].values)


def test_constant_and_missing_inputs_keep_their_places():
    p = np.vstack([np.ones(200), np.where(np.arange(200) % 9, P[0], np.nan), P[1]])
    net = nn.newff(p, T, hidden=1, fixunknowns=True)
    found = nn.importance(with_parts(net, IW11=[2, -1, 1], LW21=[3]), p, T)
    assert_allclose(found["olden"].values, [0, 6, 3])
    assert_allclose(found["garson"].values, [0, 75, 25])
    assert found["permutation"].values[0] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda p: nn.newgrnn(p, T), "distances"),
        (lambda p: nn.newanfis(p, T), "no layers"),
        (lambda p: nn.newelm(p, T), "feedback"),
        (lambda p: nn.newff(p, T, scaling="processpca"), "principal components"),
        (lambda p: nn.newff(p, T, transfer=["radbas", "purelin"]), "radbas falls"),
    ],
)
def test_weights_that_cannot_be_read_are_refused_but_permutation_works(make, reason):
    found = nn.importance(make(P), P, T, repeats=2)
    assert np.isfinite(found["permutation"].values).all()
    with pytest.raises(nn.NndeskError, match=reason):
        found["olden"]


def test_a_series_is_shuffled_in_time():
    p, t = nn.sequence(P[:2]), nn.sequence(np.roll(P[0], 2))
    net, record = nn.train(nn.newnarxsp(p, t, hidden=2), p, t, epochs=30)
    found = nn.importance(net, p, t, record)
    assert found["permutation"].inputs == found["olden"].inputs == ["p1", "p2", "Past y"]
    assert found["permutation"].values[0] > 10 * found["permutation"].values[1:].max()
    assert "test steps" in found.samples
    assert nn.importance(nn.closeloop(net), p, t)["permutation"].inputs == ["p1", "p2"]


def test_restarts_keep_the_split_and_the_settings(trained):
    net, record = trained
    found = nn.importance(net, P, T, record, restarts=2)["olden"]
    rows = {"train_ind": record.split.train + 1, "val_ind": record.split.validation + 1}
    rows["test_ind"] = record.split.test + 1
    other, _ = nn.train(nn.init(net, 1), P, T, epochs=30, split="divideind", **rows)
    assert_allclose(found.restarts, [found.values, nn.importance(other)["olden"].values])
    with pytest.raises(nn.NndeskError, match="no random starting"):
        nn.importance(nn.newgrnn(P, T), P, T, restarts=3)
    with pytest.raises(nn.NndeskError, match="Train it first"):
        nn.importance(nn.newff(P, T), P, T, restarts=3)
    with pytest.raises(nn.NndeskError, match="same inputs"):
        nn.importance(net, restarts=[nn.newff(P[:2], T)])


def test_a_study_brings_its_restarts():
    found = nn.importance(nn.study(P, T, hidden=2, restarts=2, folds=2, epochs=5, workers=1))
    assert found["permutation"].restarts.shape == (2, 3)


def test_the_command_and_the_report(trained, tmp_path, capsys):
    net, record = trained
    save_entries(path := tmp_path / "a.nndesk", linked_entries(ModelEntry("n", net), P, T, record))
    assert not main(["importance", str(path), "--json", "--restarts", "2"])
    shown = json.loads(capsys.readouterr().out)["rankings"]["permutation"]["outputs"]["y"]["inputs"]
    expected = nn.importance(net, P, T, record)["permutation"].values
    assert_allclose([each["value"] for each in shown.values()], expected)
    assert shown["p1"]["sign_unstable"] is False
    nn.export(net, tmp_path / "a.html", p=P, t=T, record=record)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("among the 30 test samples", "Garson, G. D.", "Olden"))


def test_a_handful_of_held_out_samples_is_not_shuffled_alone():
    p = np.random.default_rng(0).uniform(size=(2, 27))
    net, record = nn.train(nn.newff(p, p[0], hidden=1), p, p[0], epochs=3)
    assert "the 27 samples, as too few were held out" in nn.importance(net, p, p[0], record).samples


def test_a_closed_loop_without_inputs_is_refused():
    scene = module.Scene(nn.closeloop(nn.narnet(nn.sequence(T))))
    with pytest.raises(nn.NndeskError, match="no inputs"):
        module.importance_of(scene)
