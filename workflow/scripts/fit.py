"""Fit a batch of one series."""

import sys
from pathlib import Path

from eosinfer.cli.process import one_line_errors

with one_line_errors():
    from eosinfer.experiments.runs.batch import run_batch
    from eosinfer.experiments.series import Series

    output, series, *items = sys.argv[1:]
    run_batch(Series.model_validate_json(series), items, Path(output))
