"""Claims as rows, as values of a summary, and as a page to read."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from eosinfer.storage import COUNT, Record, Value
from study.tables.verdicts import DEPENDS, INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED, Claim

_NUMBERS = ("ours", "low_95", "low_68", "high_68", "high_95", "accepted_low", "accepted_high")


def claim_row(claim: Claim) -> Record:
    scale = 100 if claim.unit == "%" else 1
    numbers = zip(_NUMBERS, [claim.ours.value, *claim.ours.edges, *claim.accepted], strict=True)
    row: Record = {"key": claim.key, "section": claim.where, "claim": claim.text}
    row |= {"paper": claim.paper} | {name: scale * number for name, number in numbers}
    return row | {"unit": claim.unit, "uncertainty": claim.ours.basis, "verdict": claim.verdict}


def claim_values(claim: Claim, prefix: str = "claim") -> Iterator[Value]:
    key, ours = f"{prefix}.{claim.key}", claim.ours
    if claim.median:
        yield Value(key, *claim.median)
        key += ".holds"
    if ours.trials:  # one count for each 32, since any that lies near the bound may cross it
        yield Value(key, round(ours.value * ours.trials), math.ceil(ours.trials / 32), COUNT)
    else:
        yield Value(key, ours.value, ours.mc_error, claim.unit.replace("%", ""))


def _shown(number: float, unit: str) -> str:
    text = f"{100 * number:.{0 if number > 0.0995 else 1}f}" if unit == "%" else f"{number:.2f}"
    return text.replace("-", "−")


def _with_unit(text: str, unit: str) -> str:
    return text + (unit if unit == "%" else f" {unit}".rstrip())


def _ours(claim: Claim) -> str:
    (low, *_, high), unit = claim.ours.edges, claim.unit
    interval = "no interval" if math.isnan(low) else f"{_shown(low, unit)} to {_shown(high, unit)}"
    value = _with_unit(_shown(claim.ours.value, unit), unit)
    return "not run" if math.isnan(claim.ours.value) else f"{value} ({interval})"


def readable_row(readings: Mapping[str, Claim]) -> Record:
    """One claim. If its verdict changes between these readings, each is given."""
    claim, *others = readings.values()
    unit, (low, high), ours, verdict = claim.unit, claim.accepted, _ours(claim), claim.verdict
    lower, upper = _shown(low, unit), _shown(high, unit)
    accepted = f"≥ {lower}" if high == math.inf else f"{lower} to {upper}"
    accepted = _with_unit(f"≤ {upper}" if low == -math.inf else accepted, unit)
    if any(each.verdict != verdict for each in others):
        ours = "; ".join(f"{name}: {_ours(x)}, {x.verdict}" for name, x in readings.items())
        verdict = DEPENDS
    row = {"Claim": claim.text, "Where": claim.where, "Paper": claim.paper, "Accepted": accepted}
    return row | {"Ours (95% interval)": ours, "Verdict": verdict}


def claims_page(rows: list[Record], scope: str, truth: str) -> str:
    """`scope` says which readings the verdicts are for, and `truth` is mock.truth."""
    counts = Counter(row["Verdict"] for row in rows)
    kinds = (REPRODUCED, NOT_REPRODUCED, *[DEPENDS] * (DEPENDS in counts), INCONCLUSIVE)
    tally = ", ".join(f"{counts[name]} {name.replace('depends', 'depending')}" for name in kinds)
    cells = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    other = "" if truth.upper() == "SLY" else " The mock stars are not those of the paper's EoS."
    return (
        f"# The claims of Raithel, Özel & Psaltis 2017\n\nOf {len(rows)} claims: {tally}.\n\n"
        f"{scope}{other}\n\n"
        "A claim is reproduced if our 68% interval lies within the accepted range, and not\n"
        "reproduced if our 95% interval lies outside it. For a claim about one realization, ours\n"
        "is the share of realizations in which it holds. docs/method.md gives the ranges.\n\n"
    ) + "".join("| " + " | ".join(row) + " |\n" for row in cells)
