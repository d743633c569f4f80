"""A model's outputs as a table for people: the class that wins, every output, then remarks."""

from dataclasses import replace

import numpy as np

from nndesk.core.analysis.ranges import HEADING, MOST_NAMED, Outside
from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import count
from nndesk.core.base.model import Model
from nndesk.core.base.variables import Variable, row_names, with_rows
from nndesk.core.data.values import Data
from nndesk.core.network.graph import stack
from nndesk.core.network.network import Network
from nndesk.core.network.standalone import Standalone

MOST_ONE_HOT = 5_000_000
WEIGHTED = "With class weights, the probabilities overstate the classes that weigh more."


def labelled_outputs(network: Model, outputs: Data, remarks_first: bool = False) -> Data:
    """Return `outputs` between the classes that they choose and the model's remarks on them."""
    table = _with_classes(network, outputs)
    remarks = network.remarks(outputs.values) if outputs.rows == network.output_size else {}
    parts = [_text_variable(name, texts) for name, texts in remarks.items()]
    parts.insert(len(parts) * remarks_first, table)
    values, variables = stack([each.values for each in parts]), (each.variables for each in parts)
    return replace(table, values=values, blocks=(), variables=sum(variables, ()))


def _text_variable(name: str, texts: list[str]) -> Data:
    """An empty text is a missing value."""
    kinds = tuple(dict.fromkeys(filter(None, texts))) or ("",)
    column = np.array(texts, dtype=str)
    one_hot = np.where(column == "", np.nan, np.array(kinds)[:, None] == column)
    return Data(one_hot, variables=(Variable(name, kinds),))


def _with_classes(network: Model, outputs: Data) -> Data:
    if outputs.rows != network.output_size:  # cluster numbers already
        return outputs
    variables = network.output_variables
    names = row_names(variables, outputs.rows, "y")
    choices = [pair for pair in with_rows(variables) if pair[0].categories]
    shares = (
        isinstance(network, Network)
        and network.graph.layers[network.graph.outputs[0].layer].function.across
    )
    if not choices and (shares or network.picks_one):
        numbers = [str(number + 1) for number in range(len(names))]
        choices = [
            (
                Variable(
                    "class" if network.takes_targets else "cluster",
                    tuple(names if variables else numbers),
                ),
                slice(None),
            )
        ]
    if not choices:
        return replace(outputs, variables=tuple(map(Variable, names)))
    values = np.vstack([*(_winners(outputs.values[rows]) for _, rows in choices), outputs.values])
    labelled = (*(variable for variable, _ in choices), *map(Variable, names))
    return replace(outputs, values=values, variables=labelled)


def cautions_on(model: Model, p: Data, outputs: Data) -> list[str]:
    """Return what to know of the `outputs` for `p`, whose rows are in the model's order."""
    if isinstance(model, Standalone):
        return model.cautions(p.values)
    weighted = str(model.settings.get("class_weights", "")).lower() not in ("", "none")
    cautions = [WEIGHTED] * (weighted and model.output_size > 1)
    for variable, rows in with_rows(model.output_variables):
        if variable.categories and outputs.rows == model.output_size:
            scores = outputs.values[rows]
            if ties := int((np.isnan(_winners(scores)[0]) & ~np.isnan(scores[0])).sum()):
                cautions.append(
                    f"{variable.name} is blank for {count(ties, 'sample')}, "
                    "where no output is above all the others."
                )
    return cautions


def flag_column(outside: Outside) -> Data:
    """Return the flags as a text variable. If they are too varied for that, some are brief."""
    kinds, places = outside.kinds()
    if len(kinds) > (room := max(MOST_ONE_HOT // len(places), 2 * MOST_NAMED)):
        rare = np.argsort(-np.bincount(places)[1:], kind="stable")[room:] + 1
        for place in rare:
            kinds[place] = "yes"
    texts, merged = np.unique(kinds, return_inverse=True)
    one_hot = np.arange(len(texts))[:, None] == merged[places]
    return Data(1.0 * one_hot, variables=(Variable(HEADING, tuple(texts.tolist())),))


def answers_by_number(model: Model, p: Data) -> bool:
    """Whether one-hot outputs would be of no use: too large, or empty before any cluster forms."""
    clusters = model.picks_one and not model.takes_targets
    return not model.output_size or (clusters and model.output_size * p.samples > MOST_ONE_HOT)


def cluster_numbers(model: Model, p: Data) -> Data:
    """Return each sample's winner, from 1; NaN where there is none."""
    winners = model.winners(p.values)
    return Data(
        np.where(winners < 0, np.nan, winners + 1), p.lengths, (), (Variable("cluster"),), p.labels
    )


def side_by_side(first: Data, *others: Data) -> Data:
    """Join the columns of named tables."""
    variables = sum((each.variables for each in others), first.variables)
    values = stack([each.values for each in (first, *others)])
    return replace(first, values=values, blocks=(), variables=variables)


def beside_inputs(outputs: Data, p: Data, names: tuple[str, ...] = ()) -> Data:
    """Return named outputs with the inputs that gave them, as `names` if they have none."""
    variables = p.variables or tuple(map(Variable, names or p.row_names("p")))
    return side_by_side(outputs, Data(p.values, variables=variables))


def _winners(scores: Matrix) -> Matrix:
    """Return one-hot columns; NaN where there is a tie, such as a perceptron's [0 0 0]."""
    best = (scores == scores.max(axis=0)) & scores.any(axis=0)
    return np.where(best.sum(axis=0) == 1, best, np.nan)
