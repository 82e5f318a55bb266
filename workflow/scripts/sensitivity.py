"""The claims under each reading of the paper."""

from eosinfer.storage import write_table
from study.figures import draw
from study.figures.sensitivity import verdict_grid
from study.settings import BASELINE, StudySettings
from study.step import step
from study.tables.claim_tables import claim_row, claim_value
from study.tables.claims import assess_claims
from study.tables.fits import Fits
from study.tables.measures import Recovery, curvatures, sweeps

with step() as job:
    study, fits = StudySettings.from_sections(job.settings["config"]), Fits(job.inputs)
    assessed = {
        name: assess_claims(
            curvatures(study.curvature.tables, fit)[1],
            fit.prior.regularizer,
            Recovery.of(fits, f"{reading}/mock"),
            Recovery.of(fits, f"{reading}/phase_transition"),
            sweeps(fits, reading),
        )
        for name, (reading, fit) in study.readings().items()
    }
    usual = {claim.key: claim.verdict for claim in assessed[BASELINE]}
    pairs = [(name, claim) for name, claims in assessed.items() for claim in claims]
    rows = (
        {"variant": name}
        | claim_row(claim)
        | {"flipped": int(claim.verdict != usual.get(claim.key))}
        for name, claim in pairs
    )
    write_table(job.output("claims.csv"), rows, 4)
    fits.summarize(job, [claim_value(claim, name) for name, claim in pairs])
    draw(verdict_grid, job.output("claims.csv"), job.output("verdicts.png"))
