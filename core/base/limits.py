"""Sizes past which input is refused before memory is taken. docs/files.md lists them."""

from contextvars import ContextVar

from nndesk.core.base.errors import NndeskError

# Data
CELLS = 100_000_000  # numbers in one matrix or table: 800 MB
COLUMNS = 20_000
CATEGORIES = 1_000  # different values in one text column

# Typed text
DEPTH = 150  # of an expression, so that whatever walks its tree may recurse
TOKENS = 500_000  # a run of plain numbers counts as one
CELL_ARRAY = 2_000_000  # its cells, each of which is an object
MULTIPLICATIONS = 10**11  # in one matrix product or power: some seconds
FIELD_CELLS = 1_000_000  # in a field that takes a few numbers, and is read at each key
TRANSFER_CHARACTERS = 500
WEIGHT_CHARACTERS = 200_000  # of a pasted table
LIST_ITEMS = 20_000  # of one parameter, such as delays
TYPED_DELAY = 10_000  # of a connection

# Models
WEIGHTS = 10_000_000
LAYERS = 200
GAUSS_NEWTON_WEIGHTS = 10_000  # J'J then takes 800 MB
MAP_NEURONS = 5_000  # the distances between them then take 200 MB
EXACT_SAMPLES = 5_000  # of newrbe: the time grows as their cube, in one call
GROWTH_SAMPLES = 10_000  # of newrb: the candidates then take 800 MB
ART_CATEGORIES = 10_000
BOLTZMANN_UNITS = 2_000
CIRCUIT_UNITS = 500
CIRCUIT_DELAY = 100
FUZZY_INPUTS = 1_000
FUZZY_RULES = 10_000  # and as many terms for one variable
ANFIS_PARAMETERS = 5_000
TAPS = 4_096
CANDIDATES = 2_000  # of a study
FITS = 1_000_000

# Files
PIXELS = 64_000_000  # of an image; Qt reads no more
FIS_BYTES = 20_000_000
LESSON_CHARACTERS = 50_000
MAT_BYTES = 1_000_000_000  # unpacked
UNPACKED_BYTES = 4_000_000_000
DOCUMENT_BYTES = 250_000_000  # of a project's JSON, which takes many times that once it is read
LARGE_ZIP = 50_000_000  # bytes, unpacked
PACKING = 200  # how many times its own size a large zip may unpack to

fewer_cells = ContextVar[int | None]("fewer_cells", default=None)  # than CELLS, for the moment


def check_cells(cells: float, what: str) -> None:
    """Refuse `what`, such as "This range", if it would hold too many numbers."""
    if cells > (most := fewer_cells.get() or CELLS):
        raise NndeskError(f"{what} would hold {cells:.3g} numbers; the limit is {most:,}.")


def overpacked(unpacked: int, packed: int) -> str:
    """Return why a zip is refused, to follow its name; nothing if it is not."""
    most = min(UNPACKED_BYTES, max(LARGE_ZIP, PACKING * packed))
    if unpacked <= most:
        return ""
    return f"would unpack to {unpacked:,} bytes; the limit for a file of its size is {most:,}"
