"""From a syntax tree to data."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from inspect import signature

import numpy as np

from nndesk.core.base import limits
from nndesk.core.base.arrays import LARGEST_SEED, Matrix, random_stream
from nndesk.core.base.errors import NndeskError, count, listing, suggestion
from nndesk.core.data.expressions import arrays
from nndesk.core.data.expressions.arrays import Array, is_cells
from nndesk.core.data.expressions.elementwise import CONSTANTS
from nndesk.core.data.expressions.functions import FUNCTIONS, RANDOM
from nndesk.core.data.expressions.indexing import Subscript, pick, pick_named
from nndesk.core.data.expressions.operators import operate
from nndesk.core.data.expressions.syntax import read
from nndesk.core.data.expressions.tree import (
    Brackets,
    Call,
    ExpressionError,
    Name,
    Node,
    Operation,
    Script,
    Statement,
)
from nndesk.core.data.values import Data, DataLike, as_data

Value = Array | Data  # data stays whole, with its names, until something computes with it
Variables = Mapping[str, DataLike]

WORK = 3 * limits.CELLS  # numbers in all the intermediate results together


def evaluate(text: str, variables: Variables | None = None, seed: int = 0) -> Data:
    """Return the data that `text` stands for. It may name `variables`; `seed` starts `rand`."""
    return run(read(text), variables, seed)


def evaluate_field(text: str) -> Data:
    """As `evaluate`, where only a few numbers make sense: a huge value is refused unmade."""
    token = limits.fewer_cells.set(limits.FIELD_CELLS)
    try:
        return evaluate(text)
    finally:
        limits.fewer_cells.reset(token)


def parse(text: str, variables: Variables | None = None, seed: int = 0) -> Matrix | Data:
    """Read a MATLAB expression: `[...]` gives a numpy array, and `{...}` a sequence.

    >>> parse("[1 -2; 3 - 4, 2^-1]").tolist()
    [[1.0, -2.0], [-1.0, 0.5]]
    """
    return evaluate(text, variables, seed).plain()


def run(script: Script, variables: Variables | None = None, seed: int = 0) -> Data:
    """Evaluate text that has been read already."""
    with np.errstate(all="ignore"):  # 1/0 is Inf, as in MATLAB
        return _Evaluator(script, variables or {}, seed).result()


def needs_seed(script: Script) -> bool:
    """Whether it draws random numbers without calling `rng` itself."""
    return "rng" not in script.names and not script.names.isdisjoint(RANDOM)


def _stream(seed: float) -> np.random.RandomState:
    if not (0 <= seed <= LARGEST_SEED and seed == int(seed)):
        raise NndeskError(f"A seed is a whole number from 0 to {LARGEST_SEED:,}.")
    return random_stream(int(seed))


class _Evaluator:
    def __init__(self, script: Script, variables: Variables, seed: int) -> None:
        self._script = script
        self._variables = variables
        self._assigned: dict[str, Value] = {}
        self._unused: dict[str, Statement] = {}
        self._stream = _stream(seed)
        self._ends: list[int] = []  # what `end` means in each index that is open
        self._work = 0

    def result(self) -> Data:
        *earlier, last = self._script.statements
        for statement in earlier:
            self._prepare(statement)
        value = self._value(last.value)
        if self._unused:
            names = listing([*self._unused, last.name or "another value"])
            raise self._mistake(last.at, f"This gives {names}. Enter one of them at a time.")
        try:
            return value if isinstance(value, Data) else arrays.to_data(value)
        except NndeskError as problem:
            raise self._mistake(last.at, problem) from None

    def _prepare(self, statement: Statement) -> None:
        match statement:
            case Statement(name="", value=Call(target=Name(name="rng"), arguments=[float(seed)])):
                self._stream = _stream(seed)
            case Statement(name=""):
                sentence = "Several rows go in square brackets, as in [1 2; 3 4]."
                raise self._mistake(statement.at, sentence)
            case _:
                self._assigned[statement.name] = self._value(statement.value)
                self._unused[statement.name] = statement

    def _mistake(self, at: int, problem: object) -> ExpressionError:
        return ExpressionError(self._script.text, at, str(problem))

    def _value(self, node: Node) -> Value:
        if isinstance(node, float):
            return np.array([[node]])
        try:
            match node:
                case Brackets():
                    value: Value = self._brackets(node)
                case Operation():
                    value = operate(node.symbol, *[self._array(part) for part in node.operands])
                case Name():
                    return self._named(node.name)
                case Call(target=Name(name=name), curly=False) if not self._is_data(name):
                    value = self._call(name, [self._array(part) for part in node.arguments])
                case Call():
                    value = self._contents(node) if node.curly else self._indexed(node)
            self._work += value.shape[0] * value.shape[1]
            if self._work > WORK:
                raise NndeskError(f"This computes more than {WORK:,} numbers, the limit.")
        except ExpressionError:
            raise
        except NndeskError as problem:
            raise self._mistake(node.at, problem) from None
        return value

    def _array(self, node: Node) -> Array:
        return _as_array(self._value(node))

    def _is_data(self, name: str) -> bool:
        return name in self._assigned or name in self._variables

    def _named(self, name: str) -> Value:
        if name == "end" and self._ends:
            return np.array([[float(self._ends[-1])]])
        if name in self._assigned:
            self._unused.pop(name, None)
            return self._assigned[name]
        if name in self._variables:
            return as_data(self._variables[name], name)
        return np.array([[CONSTANTS[name]]]) if name in CONSTANTS else self._call(name, [])

    def _call(self, name: str, arguments: list[Array]) -> Value:
        function = partial(RANDOM[name], self._stream) if name in RANDOM else FUNCTIONS.get(name)
        if function is None:
            raise NndeskError(self._unknown(name))
        try:
            signature(function).bind(*arguments)
        except TypeError:
            given = count(len(arguments), "argument")
            usage = ", ".join(signature(function).parameters)
            raise NndeskError(f"{name} cannot take {given}; write {name}({usage}).") from None
        result = function(*arguments)
        if isinstance(result, Data):
            return result
        array: Array = np.atleast_2d(result)
        return array.astype(float) if array.dtype.kind == "i" else array

    def _unknown(self, name: str) -> str:
        advice = {
            "end": "end belongs in an index, as in p(end).",
            "rng": "rng takes one number and comes before the value, as in rng(1); rand(2, 5).",
            "e": "For the exponential, write exp(x); for powers of ten, 1e-3.",
            "ln": "The natural logarithm is log.",
            **dict.fromkeys("ij", f"There is no data called {name}; complex numbers are not read."),
            **dict.fromkeys(CONSTANTS, f"{name} takes no arguments. To multiply, write {name}*"),
        }
        if name in advice:
            return advice[name]
        data = [*self._assigned, *self._variables]
        for known in (data, [*FUNCTIONS, *RANDOM, *CONSTANTS]):
            if get_close_matches(name.lower(), map(str.lower, known), n=1, cutoff=0.75):
                return f"There is no data or function called {name}; {suggestion(name, known)}"
        there = f" The data so far: {listing(data)}." if data else ""
        return f"There is no data or function called {name}.{there}"

    def _subscripts(self, node: Call, array: Array) -> list[Subscript]:
        if isinstance(node.target, float):
            raise NndeskError("An operator such as * is missing after the number.")
        if len(node.arguments) not in (1, 2):
            raise NndeskError("Give one index, or a row and a column, as in p(3) or p(:,1).")
        subscripts: list[Subscript] = []
        extents = array.shape if len(node.arguments) == 2 else (array.size,)
        for argument, extent in zip(node.arguments, extents, strict=True):
            self._ends.append(extent)
            colon = isinstance(argument, Operation) and not argument.operands
            subscripts.append(None if colon else self._array(argument))
            self._ends.pop()
        return subscripts

    def _indexed(self, node: Call) -> Value:
        if isinstance(node.target, Operation):  # (a+b)(1) is far more often a product
            raise NndeskError("An operator such as * is missing between the parentheses.")
        target = self._value(node.target)
        array = _as_array(target)
        subscripts = self._subscripts(node, array)
        if isinstance(target, Data) and (target.variables or target.labels):
            if not target.is_sequence and len(subscripts) == 2:
                return pick_named(target, subscripts)
            if target.is_sequence and len(array) == 1:
                steps = pick(array, subscripts)
                if len(steps) == 1 and steps.size:
                    return replace(arrays.to_data(steps), variables=target.variables)
        return pick(array, subscripts)

    def _cells(self, node: Call) -> list[Array]:
        """Return what `v{...}` takes out of the cells."""
        array = self._array(node.target)
        if not is_cells(array):
            raise NndeskError("Braces index a sequence. For a matrix use parentheses: p(:,1).")
        return list(pick(array, self._subscripts(node, array)).ravel(order="F"))

    def _contents(self, node: Call) -> Array:
        if len(cells := self._cells(node)) != 1:
            raise NndeskError(
                f"These braces give {count(len(cells), 'value')}. For part of a sequence "
                "write s(1:3); for a matrix, [s{1:3}]."
            )
        return cells[0]

    def _brackets(self, node: Brackets) -> Array:
        if (plain := _plain_matrix(node)) is not None:
            return plain
        rows = []
        for _, items in node.rows:
            parts = list(self._parts(items))
            if node.curly and any(map(is_cells, parts)):
                raise NndeskError("A cell cannot hold a sequence. To join sequences, write [a b].")
            row = arrays.cells_of(parts, 1, len(parts)) if node.curly else arrays.join(parts, 1)
            rows.append(row)
        try:
            return arrays.join(rows, 0) if rows or not node.curly else arrays.cells_of([], 0, 0)
        except arrays.Misfit as misfit:
            raise self._mistake(node.rows[misfit.index][0], misfit) from None

    def _parts(self, items: list[Node]) -> Iterator[Array]:
        for item in items:
            if isinstance(item, Brackets) and (plain := _plain_matrix(item)) is not None:
                yield plain
            elif isinstance(item, Call) and item.curly:
                yield from self._cells(item)
            else:
                yield self._array(item)


def _as_array(value: Value) -> Array:
    return arrays.from_data(value) if isinstance(value, Data) else value


def _plain_matrix(node: Brackets) -> Array | None:
    """Return the matrix in one step if it is only numbers, in rows of one length."""
    if node.curly or not node.rows:
        return None
    try:
        return np.array([items for _, items in node.rows], dtype=float)
    except (TypeError, ValueError):
        return None
