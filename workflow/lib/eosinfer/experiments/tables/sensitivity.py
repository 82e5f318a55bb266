"""The claims under each reading of the paper."""

from pathlib import Path

from eosinfer.experiments import plan
from eosinfer.experiments.tables.claim_tables import claim_row, claim_value
from eosinfer.experiments.tables.claims import assess_claims
from eosinfer.experiments.tables.fits import Fits
from eosinfer.settings.study import StudySettings
from eosinfer.storage import Value, write_table


def write_sensitivity(study: StudySettings, fits: Fits, folder: Path) -> list[Value]:
    assessed = {
        name: assess_claims(study, fit, fits, prefix)
        for name, (prefix, fit) in plan.variants(study).items()
    }
    baseline = {claim.key: claim.verdict for claim in assessed[plan.BASELINE]}
    pairs = [(name, claim) for name, claims in assessed.items() for claim in claims]
    rows = (
        {"variant": name}
        | claim_row(claim)
        | {"flipped": int(claim.verdict != baseline.get(claim.key))}
        for name, claim in pairs
    )
    write_table(folder / "claims.csv", rows, 4)
    return [claim_value(claim, name) for name, claim in pairs]
