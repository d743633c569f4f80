import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nndesk.core as nn
from nndesk.core.models import edits as edit
from nndesk.core.network.editing import LoopError
from nndesk.core.network.structure import depths, loose_ends
from nndesk.core.training.plan import Plan
from nndesk.core.workspace.examples.example import example_table

RANDOM = np.random.default_rng(0)
P = 50 + 10 * RANDOM.normal(size=(3, 40))
T = np.array([100 + P[0] - P[1], P[2] ** 2])


@pytest.fixture
def net():
    return nn.newff(P, T, hidden=[4, 3])


def test_growing_keeps_the_old_weights_and_shrinking_undoes_it(net):
    grown = edit.set_input(edit.set_layer(net, 1, size=6), 1, size=5)
    grown = edit.set_layer(grown, 3, size=4)
    assert_array_equal(grown["IW{1,1}"][:4, :3], net["IW{1,1}"])
    assert_array_equal(grown["LW{2,1}"][:, :4], net["LW{2,1}"])
    assert grown["IW{1,1}"].all() and grown["LW{3,2}"].all()
    back = edit.set_layer(edit.set_input(edit.set_layer(grown, 1, size=4), 1, size=3), 3, size=2)
    assert_array_equal(nn.sim(back, P), nn.sim(net, P))


def test_weights_follow_their_delay_and_their_renumbered_layer(net):
    delayed = edit.connect(net, "in1", 1, delays="2 0")
    assert_array_equal(delayed["IW{1,1}"][:, 3:], net["IW{1,1}"])
    cut = edit.remove_layer(net, 1)
    assert_array_equal(cut["LW{2,1}"], net["LW{3,2}"])
    assert_array_equal(cut["b{1}"], net["b{2}"])
    two = edit.connect(edit.add_input(net, 2), "in2", 2)
    assert_array_equal(edit.remove_input(two, 1)["IW{2,1}"], two["IW{2,2}"])


@pytest.mark.parametrize("scaling", ["mapminmax", "mapstd", "processpca"])
@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_any_processing_survives_resizing(scaling, size):
    p = np.vstack([np.full(40, 7.0), P])
    p[2, 0] = np.nan
    net = nn.newff(p, np.vstack([T[0], p[0], T[1], P[0]]), scaling=scaling, fixunknowns=True)
    net = edit.set_layer(edit.set_input(net, 1, size), 2, size=size)
    y = np.asarray(nn.sim(net, np.ones((size, 5))))
    assert np.isfinite(y).all() and net.graph.output_rows == [slice(0, size)]
    assert (y[1] == 7).all()


def test_a_new_last_layer_takes_over_the_scaling_and_names():
    p, t = example_table("concrete", "Compressive strength (MPa)")
    net = edit.connect(edit.add_layer(nn.newff(p, t, hidden=4), 1, "logsig"), 2, 3)
    net = edit.set_outputs(edit.set_outputs(net, [2, 3]), 3)
    assert net.output_variables == t.variables
    scaled = net.graph.scale_targets(t.values)
    assert_allclose([scaled.min(), scaled.max()], [0, 1], atol=1e-12)
    assert edit.set_input(net, 1, size=3).input_variables == p.variables[:3]


def test_frozen_weights_stay_in_training(net):
    trained, _ = nn.train(edit.connect(net, 1, 2, frozen=True), P, T, epochs=3, split=None)
    assert_array_equal(trained["LW{2,1}"], net["LW{2,1}"])
    assert (trained["IW{1,1}"] != net["IW{1,1}"]).all()


def test_an_input_of_true_values_follows_its_layer():
    narx = nn.newnarxsp(nn.sequence(P), nn.sequence(T), hidden=[3, 3])
    assert [each.echoes for each in edit.remove_layer(narx, 2).graph.inputs] == [None, 1]
    assert [each.echoes for each in edit.remove_layer(narx, 3).graph.inputs] == [None, None]


def test_a_loop_needs_a_delay(net):
    with pytest.raises(LoopError, match="layer 3 to layer 1"):
        edit.connect(net, 3, 1)
    looped = edit.connect(edit.connect(net, 3, 1, delays=1), 2, 3, delays=1)
    assert depths(looped.graph) == [0, 1, 2]


def test_half_built_networks_are_named_and_still_train(net):
    half = edit.add_layer(edit.connect(edit.add_layer(net), 1, 4), bias=False)
    assert {str(node): lack for node, lack in loose_ends(half.graph).items()} == {
        "layer 4": "reaches no output",
        "layer 5": "is not connected",
    }
    assert_array_equal(nn.sim(half, P), nn.sim(net, P))
    for method in ("trainlm", "trainscg", "trainb"):
        record = nn.train(half, P, T, epochs=3, train_fcn=method, split=None)[1]
        assert record.perf[-1] < record.perf[0]


def test_the_training_function_follows_the_design():
    def methods(net):
        return [function.name for function in Plan.of(net.settings).functions]

    perceptron = nn.newp(ranges=[[0, 1]] * 2)
    assert methods(edit.set_layer(perceptron, 1, size=3)) == ["trainc", "learnp", "mae"]
    smooth = edit.set_layer(perceptron, 1, transfer="logsig")
    assert methods(smooth) == ["trainlm", "mse"]
    assert methods(edit.set_layer(smooth, 1, transfer="2*(n>=0)-1")) == methods(perceptron)
    classes = nn.patternnet(ranges=[[0, 1]], neurons=3)
    assert methods(edit.set_layer(classes, 2, transfer="purelin")) == ["trainscg", "mse"]


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        (edit.set_layer, [0], {}, "no layer 0: the network has 3 layers"),
        (edit.set_layer, [1], {"sise": 2}, "did you mean size"),
        (edit.set_layer, [3], {"size": 10**11}, "the limit is"),
        (edit.connect, ["in2", 1], {}, "no input 2"),
        (edit.connect, [1, "in1"], {}, "takes a layer"),
        (edit.connect, [1, 2], {"delays": -1}, "whole numbers from 0"),
        (edit.connect, [1, 2], {"delays": "0:999999999"}, "whole numbers from 0"),
        (edit.disconnect, [1, 3], {}, "no connection from layer 1 to layer 3"),
        (edit.remove_input, [1], {}, "at least one input"),
        (edit.set_outputs, [[]], {}, "at least one"),
    ],
)
def test_mistakes_are_named(net, function, arguments, options, message):
    with pytest.raises(nn.NndeskError, match=message):
        function(net, *arguments, **options)


def test_no_input_can_come_after_a_networks_own_series():
    u, y = nn.sequence([1, 2, 3, 4]), nn.sequence([2, 1, 0, 1])
    with pytest.raises(nn.NndeskError, match="must stay its last input"):
        nn.add_input(nn.newnarx(u, y))
