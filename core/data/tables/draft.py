"""An import while it is being set up. Each step keeps whatever could be read, and never raises."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, SupportsBytes

from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model
from nndesk.core.data.tables.dataset import Dataset, build_dataset, uncut
from nndesk.core.data.tables.grid import Grid
from nndesk.core.data.tables.layout import lay_out
from nndesk.core.data.tables.matching import match_model
from nndesk.core.data.tables.options import ReadOptions
from nndesk.core.data.tables.reading import read_grid
from nndesk.core.data.tables.roles import ColumnRole, Roles, guess_roles, numbers_named_classes
from nndesk.core.data.tables.series import Timing, in_time
from nndesk.core.data.tables.table import Table


@dataclass(frozen=True, eq=False)
class Draft:
    source: Path | str | SupportsBytes  # a file, or text
    model: Model | None = None  # whose variables decide the roles
    options: ReadOptions = field(default_factory=ReadOptions)
    grid: Grid | None = None
    table: Table | None = None
    roles: Roles = field(default_factory=lambda: Roles(()))
    dataset: Dataset | None = None
    uncut: Dataset | None = None  # for a type without targets, where that differs
    problem: str = ""  # why there is no dataset
    has_memory: bool = False  # whether the model takes its rows as time steps

    def read(self, options: ReadOptions) -> Self:
        """Read with other options. The roles stay if the columns do."""
        grid = self.grid if _for_cells(options) == _for_cells(self.options) else None
        draft = type(self)(self.source, self.model, options, grid, has_memory=self.has_memory)
        try:
            grid = grid or read_grid(self.source, options)
            draft = replace(draft, grid=grid)
            table = lay_out(grid, options)
        except NndeskError as problem:
            return replace(draft, problem=str(problem))
        same = self.table and _outline(self.table) == _outline(table)
        return replace(draft, table=table, roles=self.roles if same else guess_roles(table)).built()

    def with_role(self, positions: Collection[int], role: ColumnRole) -> Self:
        """Change roles at once; `built` then does the work."""
        each = tuple(role if p in positions else old for p, old in enumerate(self.roles.each))
        return replace(
            self, roles=replace(self.roles, each=each, remarks=()), dataset=None, problem=""
        )

    def with_classes(self, positions: Collection[int], classes: bool) -> Self:
        old = self.roles.classes
        roles = replace(
            self.roles, classes=old.union(positions) if classes else old.difference(positions)
        )
        return replace(self, roles=roles, dataset=None, problem="")

    def with_gaps(self, keep_gaps: bool) -> Self:
        return replace(
            self, roles=replace(self.roles, keep_gaps=keep_gaps), dataset=None, problem=""
        )

    def built(self) -> Self:
        if not self.table:
            return self
        try:
            if self.model is None:
                dataset = build_dataset(self.table, self.roles)
                return replace(self, dataset=dataset, uncut=_uncut(self.table, dataset))
            dataset = match_model(self.table, self.model)
            if self.has_memory:
                timing = Timing.of(self.table, remembered=self.model.settings)
                dataset = in_time(self.table, dataset, timing)
        except NndeskError as problem:
            unused = Roles((ColumnRole.IGNORE,) * len(self.table.columns))
            return replace(self, roles=unused if self.model else self.roles, problem=str(problem))
        return replace(self, dataset=dataset, roles=dataset.roles)


def _uncut(table: Table, dataset: Dataset) -> Dataset | None:
    inputs = (table.columns[position] for position in dataset.roles.having(ColumnRole.INPUT))
    numbered = any(each.is_numeric and numbers_named_classes(each) for each in inputs)
    with suppress(NndeskError):
        if numbered or dataset.dropped:
            whole = uncut(table, dataset.roles)
            return whole if numbered or len(whole.dropped) < len(dataset.dropped) else None
    return None


def _for_cells(options: ReadOptions) -> ReadOptions:
    """Return the options that can only be changed by reading the file again."""
    return replace(options, range=None, transpose=None, header_rows=None)


def _outline(table: Table) -> object:
    return [(column.name, column.holds) for column in table.columns], table.blocks
