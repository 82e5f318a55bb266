"""Draw figures from the tables of one target."""

import pkgutil
import sys
from pathlib import Path

from eosinfer.cli.process import one_line_errors
from eosinfer.experiments.stamps import write_receipt

with one_line_errors():
    function, stamp, *paths = sys.argv[1:]
    summary, receipt, *figures = map(Path, paths)
    module = function.removeprefix("draw_").replace("observed", "models")
    pkgutil.resolve_name(f"eosinfer.plots.{module}:{function}")(summary.parent, figures)
    write_receipt(receipt, stamp, figures)
