"""The sweeps with three polytropes, beside those with five."""

from eosinfer.storage import Value, read_archive, write_archive, write_table
from study.mocks.designs import line_item
from study.step import step
from study.tables.fits import Fits
from study.tables.measures import sweeps

with step() as job:
    (five, *three), (record, table) = job.inputs, job.outputs
    found = read_archive(five) | sweeps(Fits(three), "paper")
    rows, values = [], []
    for name in ("five", "five_secant", "three", "three_secant"):
        polytropes, _, secant = name.partition("_")
        labels = {"polytropes": polytropes, "causality": secant or job.settings["causality"]}
        for row in found.get(name, []):
            shown = {key: each for key, each in row.items() if not key.startswith("least")}
            rows.append(labels | {"extra": int(bool(secant))} | shown)
            for key in ("true", "most_likely", "marginal"):
                stem = f"sweep.{name}.{line_item(row['target'])}"
                values.append(Value(f"{stem}.{key}", row[key], row.get(f"{key}_error", 0.0), "km"))
    write_table(table, rows, 5)
    write_archive(record, {"sweeps": found, "values": values})
