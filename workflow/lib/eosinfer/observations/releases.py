"""NICER's releases do not name their columns. Their files' names tell them apart."""

import re
from collections.abc import Sequence

from eosinfer.reading.table import Table

_RELEASES = {
    r"__M_R\.txt": ("weight", "skip", "mass", "radius"),  # Amsterdam, 2019; second is −2 ln L
    r"_wmrsamples": ("weight", "mass", "radius"),  # Amsterdam, from 2024
    r"_mrsamples_post_equal_weights": ("mass", "radius"),
    r"(_RM|_full_mr)\.txt": ("radius", "mass", "weight"),  # Illinois–Maryland; weighted from 2021
}


def release_columns(table: Table) -> Sequence[str]:
    """What the columns hold, if the table is one of NICER's releases."""
    name = table.source.rpartition("/")[2]
    layout = next((each for pattern, each in _RELEASES.items() if re.search(pattern, name)), ())
    return layout if len(table.labels) <= len(layout) else ()
