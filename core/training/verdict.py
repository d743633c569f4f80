"""The sentence that ends a run: why it stopped, which epoch was kept, and what to try."""

from math import sqrt

import numpy as np

from nndesk.core.base.errors import count
from nndesk.core.base.model import Model
from nndesk.core.data.scaling import row_ranges
from nndesk.core.data.values import Data
from nndesk.core.functions.learning import Signal
from nndesk.core.network.forward import Inputs, forward
from nndesk.core.network.network import Network
from nndesk.core.training.algorithm import Stop
from nndesk.core.training.cautions import out_of_reach
from nndesk.core.training.fuzzy_objective import FuzzyObjective
from nndesk.core.training.objective import NetworkObjective
from nndesk.core.training.record import Record
from nndesk.core.training.samplewise import RuleDriven
from nndesk.core.training.task import Task


def no_finite_start(model: Model, p: Data) -> str:
    """Say why the starting weights have no error that can be computed."""
    if isinstance(model, Network) and not model.graph.has_delays:
        graph = model.graph
        with np.errstate(all="ignore"):
            done = forward(
                graph, model.weights, Inputs(graph, p).feeds(slice(None), p.samples), p.samples
            )
        for index in graph.order:
            if len(odd := done[index].n[np.isfinite(done[index].n) & ~np.isfinite(done[index].a)]):
                return (
                    f"{graph.layers[index].transfer} in layer {index + 1} has no finite value at "
                    f"n = {odd[0]:.3g}. Use a function that is defined for all n."
                )
    return "The starting error is too large to compute. Scale the data, or reinitialise."


def verdict(record: Record, objective: NetworkObjective | Task, adapting: bool) -> str:
    plan, last = objective.plan, record.frames[-1]
    epochs, stops, stop = record.num_epochs, plan.stops, Stop(record.stop)
    reason = {
        Stop.USER: "you stopped it",
        Stop.GOAL: f"the error reached the goal of {stops.goal:g}",
        Stop.EPOCHS: "that is the limit on epochs",
        Stop.TIME: f"the {stops.time:g} s were up",
        Stop.GRADIENT: f"the error has levelled out (gradient under {stops.min_grad:g})",
        Stop.MU: "no step lowered the error any more (mu passed its limit)",
        Stop.DESIGNED: "its design is complete",
        Stop.SETTLED: "a whole epoch changed nothing",
        Stop.STEP: "no step lowered the error any more",
        Stop.VALIDATION: f"the validation error stayed above its best for "
        f"{count(stops.max_fail, 'epoch')}",
        Stop.DIVERGED: "training diverged (the error grew without bound)",
    }[stop]
    if len(record.split.validation):
        kept = f"epoch {record.best_epoch:,}, the best on validation, was kept"
    elif stop is Stop.DIVERGED or record.best_epoch < epochs:
        kept = f"epoch {record.best_epoch:,}, the best, was kept"
    else:
        kept = "its last weights were kept"
    if stop is Stop.DESIGNED and not epochs:
        return "Designed in one step from the training samples; simulate it to see its outputs."
    if adapting and stop is Stop.EPOCHS:
        change = f"from {record.perf[0]:.3g} to {record.perf[-1]:.3g}"
        passes = count(epochs, "pass", "passes")
        return f"Adapted for {passes}, which took the error {change}; adapt again to go on."
    advice = _advice(record, objective)
    said = f"Stopped at {last.describe().lower()} because {reason}; {kept}; {advice}."
    if stop is Stop.USER or not isinstance(objective, Task):  # Stop does not wait for notes
        return said
    return " ".join([said, *objective.notes(record.frames[record.kept_index].model)])


def _advice(record: Record, objective: NetworkObjective | Task) -> str:
    plan, stop = objective.plan, Stop(record.stop)
    if plan.unsupervised and plan.algorithm.uses_rule and not record.frames[-1].model.weights.any():
        return "zero weights give outputs of 0, which teach nothing, so initialise with rands"
    if plan.unsupervised and record.frames[-1].model.picks_one and stop is not Stop.USER:
        return "simulate it to place other rows"
    if stop in (Stop.GOAL, Stop.DESIGNED, Stop.SETTLED) or (
        plan.unsupervised and stop is Stop.EPOCHS
    ):
        return "simulate it to see its outputs"
    if stop is Stop.USER:
        return "train again to go on from there"
    if isinstance(objective, FuzzyObjective) and stop not in (Stop.DIVERGED, Stop.EPOCHS):
        return "if that is not good enough, try another number of rules or some regularisation"
    if isinstance(objective, Task) or plan.unsupervised:
        return "try shorter steps" if stop is Stop.DIVERGED else plan.algorithm.advice
    return _network_advice(record, objective)


def _network_advice(record: Record, objective: NetworkObjective) -> str:
    plan, network = objective.plan, objective.network
    stop, rule, perf = Stop(record.stop), plan.rule.update, record.perf
    single = len(network.graph.layers) == 1
    stepped = network.graph.layers[-1].function.slope is None
    if unreachable := out_of_reach(network.graph, objective.targets):
        return unreachable[0]
    if single and stepped:
        return (
            "no separating line was found, so try more epochs or, if no straight line can split "
            "the classes (as with XOR), a feed-forward network"
        )
    if stop is Stop.DIVERGED or perf[-1] > 2 * perf[0]:
        plain_lms = rule.signal is Signal.ERROR and not rule.power and not network.graph.layer_depth
        if isinstance(plan.algorithm, RuleDriven) and plain_lms and single:
            by_sample = plan.algorithm.groups(objective.steps[objective.split.train]).max() == 1
            return f"try a learning rate (lr) under {objective.stable_rate(by_sample):.3g}"
        if "lr" in plan.values():
            return f"try a lower learning rate (lr), such as {plan.values()['lr'] / 10:g}"
        return "try scaling the data"
    if perf[-1] < 1e-12 * perf[0] and stop is not Stop.VALIDATION:
        # Unscaled targets make the first error huge, so their range has a say too.
        width = np.ptp(row_ranges(objective.targets.values), axis=1).max()
        if not width or sqrt(perf[-1]) < 1e-3 * width:
            return "the training samples are fitted exactly, so simulate it on others"
    if plan.algorithm.designs:
        return "if that is not good enough, try another spread"
    if stop is Stop.VALIDATION:
        return "if that is not good enough, try other starting weights or another number of neurons"
    lately = max(len(perf) * 9 // 10, 1)  # an error that only wanders sets no new low
    if stop in (Stop.EPOCHS, Stop.TIME) and min(perf[lately - 1 :]) < 0.999 * min(perf[:lately]):
        return "the error was still falling, so train again to go on"
    if single:
        return "if the error is still too large, try a network with a hidden layer"
    return "if the error is still too large, try other starting weights or more neurons"
