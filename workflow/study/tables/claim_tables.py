"""Claims as rows, as values of a summary, and as a page to read."""

import math
from collections import Counter

from eosinfer.storage import COUNT, Record, Value
from study.tables.claims import Claim
from study.tables.verdicts import INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED


def claim_row(claim: Claim) -> Record:
    scale = 100 if claim.unit == "%" else 1
    numbers = [claim.ours.value, *claim.ours.edges, *claim.accepted]
    names = ("ours", "low_95", "low_68", "high_68", "high_95", "accepted_low", "accepted_high")
    return {
        "key": claim.key,
        "section": claim.where,
        "claim": claim.text,
        "paper": claim.paper,
        **{name: scale * number for name, number in zip(names, numbers, strict=True)},
        "unit": claim.unit,
        "uncertainty": claim.ours.basis,
        "verdict": claim.verdict,
    }


def claim_value(claim: Claim, prefix: str = "claim") -> Value:
    key, ours = f"{prefix}.{claim.key}", claim.ours
    if ours.trials:
        return Value(key, round(ours.value * ours.trials), 1, COUNT)
    return Value(key, ours.value, ours.mc_error, claim.unit.replace("%", ""))


def _shown(number: float, unit: str) -> str:
    text = f"{100 * number:.{0 if number > 0.0995 else 1}f}" if unit == "%" else f"{number:.2f}"
    return text.replace("-", "−")


def _with_unit(text: str, unit: str) -> str:
    return text + (unit if unit == "%" else f" {unit}".rstrip())


def readable_row(claim: Claim) -> Record:
    unit, (low, high) = claim.unit, claim.accepted
    lower, upper = _shown(low, unit), _shown(high, unit)
    accepted = (
        f"≤ {upper}"
        if low == -math.inf
        else f"≥ {lower}"
        if high == math.inf
        else f"{lower} to {upper}"
    )
    interval = " to ".join(_shown(edge, unit) for edge in claim.ours.edges[[0, 3]])
    ours = f"{_with_unit(_shown(claim.ours.value, unit), unit)} ({interval})"
    return {
        "Claim": claim.text,
        "Where": claim.where,
        "Paper": claim.paper,
        "Accepted": _with_unit(accepted, unit),
        "Ours (95% interval)": "not run" if math.isnan(claim.ours.value) else ours,
        "Verdict": claim.verdict,
    }


def claims_page(claims: list[Claim]) -> str:
    counts = Counter(claim.verdict for claim in claims)
    tally = ", ".join(
        f"{counts[name]} {name}" for name in (REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE)
    )
    rows = [readable_row(claim) for claim in claims]
    cells = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    table = "".join("| " + " | ".join(row) + " |\n" for row in cells)
    return (
        "# The claims of Raithel, Özel & Psaltis 2017\n\n"
        f"Of {len(claims)} claims: {tally}.\n\n"
        "A claim is reproduced if our 68% interval lies within the accepted range, and not\n"
        "reproduced if our 95% interval lies outside it. docs/method.md gives the ranges.\n\n"
        f"{table}"
    )
