"""Gradients and J'J of random graphs, against numerical derivatives."""

import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nndesk.core as nn
from nndesk.core.functions.net_input import NET_INPUTS
from nndesk.core.functions.weight import WEIGHT_FUNCTIONS as WEIGHTS
from nndesk.core.network import gauss_newton
from nndesk.core.network.graph import Connection, Graph, Input, Layer, Output

SMOOTH = ["tansig", "logsig", "purelin", "purelin", "softmax", "radbas", "radbasn", "n*logsig(n)"]


def pick(rng, names, usual):
    return str(rng.choice(list(names))) if rng.random() < 0.5 else usual


def random_problem(seed):
    rng = np.random.default_rng(seed)
    sizes, count = rng.integers(1, 5, size=rng.integers(1, 3)), rng.integers(1, 5)
    inputs = tuple(Input(np.tile([-1.0, 1.0], (size, 1))) for size in sizes)
    layers = tuple(
        Layer(int(rng.integers(1, 6)), str(rng.choice(SMOOTH)), bool(rng.random() < 0.8))
        for _ in range(count)
    )
    order = [int(index) for index in rng.permutation(count)]
    links = []
    for place, to in enumerate(order):
        links += [Connection(to, source) for source in order[:place] if rng.random() < 0.7]
        for source in range(len(inputs)):
            if rng.random() < 0.3 or not any(link.to == to for link in links):
                links.append(Connection(to, source, True, [(0,), (0, 2)][rng.integers(2)]))
    outputs = tuple(Output(k) for k in sorted(order) if k == order[-1] or rng.random() < 0.25)
    if seed % 2:
        links = [
            replace(
                link,
                weight_fcn=pick(rng, WEIGHTS, "dotprod"),
                frozen=link is not links[-1] and bool(rng.random() < 0.2),
            )
            for link in links
        ]
        layers = tuple(replace(each, net_input=pick(rng, NET_INPUTS, "netsum")) for each in layers)
    graph = Graph(inputs, layers, tuple(links), outputs)
    net = nn.Network(graph, rng.normal(size=graph.weight_count) * 0.6)
    t = rng.normal(size=(net.output_size, 70))
    if seed % 3 == 0:
        t[rng.random(t.shape) < 0.1] = np.nan
    return net, nn.sequence(rng.normal(size=(sum(sizes), 70))), t


def numerical(function, w, step=1e-6):
    return np.array([function(w + h) - function(w - h) for h in step * np.eye(len(w))]) / (2 * step)


@pytest.fixture(params=["plain", "structured"])
def either_path(request, monkeypatch):
    monkeypatch.setattr(gauss_newton, "PLAIN_WORK", np.inf if request.param == "plain" else 0)
    monkeypatch.setattr(gauss_newton, "PLAIN_WEIGHTS", 0)
    monkeypatch.setattr(gauss_newton, "CHUNK_CELLS", 1)


@pytest.mark.parametrize("seed", range(120))
def test_random_graph(seed, either_path, objective_of):
    net, p, t = random_problem(seed)
    known = ~np.isnan(t)
    jacobian = numerical(lambda w: np.asarray(nn.sim(net.with_weights(w), p))[known], net.weights)
    jacobian = jacobian if net.graph.free is None else jacobian[net.graph.free]
    errors = (t - nn.sim(net, p))[known]
    objective = objective_of(net, p, t)
    close = partial(assert_allclose, rtol=1e-4, atol=1e-6 * (1 + np.abs(jacobian).max()) ** 2)
    assert objective.value(net.weights) == pytest.approx(np.mean(errors**2))
    close(objective.gradient(objective.start), -2 * jacobian @ errors / known.sum())
    expected = jacobian @ jacobian.T / known.sum()
    close(objective.gauss_newton(objective.start), expected)


@pytest.mark.parametrize("scaled_errors", [True, False])
def test_outputs_in_very_different_units(either_path, objective_of, scaled_errors):
    rng = np.random.default_rng(0)
    p, t = rng.normal(size=(4, 90)), rng.normal(size=(3, 90)) * [[1], [50], [0.1]]
    net = nn.newff(p, t, hidden=5, scaled_errors=scaled_errors)
    unit = np.ptp(t, axis=1, keepdims=True) / 2 if scaled_errors else 1
    jacobian = numerical(lambda w: (nn.sim(net.with_weights(w), p) / unit).ravel(), net.weights)
    found = objective_of(net, p, t).gauss_newton(net.weights)
    assert_allclose(found, jacobian @ jacobian.T / t.size, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("constructor", "perform_fcn", "rows"),
    [
        (nn.patternnet, "crossentropy", 3),
        (nn.patternnet, "crossentropy", 1),
        (nn.newff, "mse", 3),
        (nn.newff, "sse", 1),
    ],
)
def test_weighted_classes(either_path, objective_of, constructor, perform_fcn, rows):
    rng = np.random.default_rng(1)
    p, t = rng.normal(size=(4, 80)), np.eye(3)[:rows, rng.choice(3, 80, p=[0.7, 0.2, 0.1])]
    net = constructor(p, t, hidden=4, perform_fcn=perform_fcn, class_weights="balanced")
    objective = objective_of(net, p, t)
    assert_allclose(
        objective.gradient(net.weights), numerical(objective.value, net.weights), atol=1e-6
    )

    # Where the outputs equal the targets, the Gauss-Newton matrix is half the Hessian.
    fitted = objective_of(net, p, t)
    y = net.graph.scale_targets(nn.sim(net, p))
    fitted.training_batches[0].targets = y
    hessian = numerical(fitted.gradient, net.weights)
    assert_allclose(objective.gauss_newton(net.weights), hessian / 2, atol=1e-6)


def test_memory_for_the_matrix_does_not_grow_with_the_samples(objective_of):
    peaks = []
    for samples in (20_000, 80_000):
        p = np.random.default_rng(0).normal(size=(10, samples))
        net = nn.newff(p, p[0], hidden=12)
        objective = objective_of(net, p, p[0])
        objective.value(net.weights)
        tracemalloc.start()
        objective.gauss_newton(net.weights)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0] + 4e6 * nn.base.parallel.CORES
    assert peaks[1] < 8 * samples * len(net.weights) / 4 + 4e6 * nn.base.parallel.CORES
