"""Write the tables of one target from its fits."""

import argparse
import json
from pathlib import Path

from eosinfer.cli.process import one_line_errors
from eosinfer.experiments.stamps import write_receipt
from eosinfer.experiments.tables.targets import write_target
from eosinfer.settings.study import StudySettings

parser = argparse.ArgumentParser(description=__doc__)
for option in ("--target", "--settings", "--stamp"):
    parser.add_argument(option, required=True)
for option in ("--fits", "--outputs"):
    parser.add_argument(option, type=Path, nargs="*")
arguments = parser.parse_args()

with one_line_errors():
    receipt, summary, *_ = arguments.outputs
    study = StudySettings.from_sections(json.loads(arguments.settings))
    write_target(arguments.target, study, arguments.fits, summary.parent)
    write_receipt(receipt, arguments.stamp, arguments.outputs[1:])
