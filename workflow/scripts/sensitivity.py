"""The claims under each reading, and one verdict over those that the paper's text allows."""

from eosinfer.storage import write_table, write_text
from study.figures import draw
from study.figures.sensitivity import verdict_grid
from study.settings import BASELINE, StudySettings
from study.step import step
from study.tables.claim_tables import claim_row, claim_values, claims_page, readable_row
from study.tables.claims import assess_claims
from study.tables.fits import Fits
from study.tables.measures import Recovery, curvatures, sweeps

with step() as job:
    study, fits, assessed = (
        StudySettings.from_sections(job.settings["config"]),
        Fits(job.inputs),
        {},
    )
    for name, (reading, fit) in study.readings().items():
        tables = curvatures(study.curvature.tables, fit)[1]
        mock, kinked = (Recovery.of(fits, f"{reading}/{x}") for x in ("mock", "phase_transition"))
        found = assess_claims(tables, fit.prior.regularizer, mock, kinked, sweeps(fits, reading))
        assessed[name] = {claim.key: claim for claim in found}

    usual = {key: claim.verdict for key, claim in assessed[BASELINE].items()}
    pairs = [(name, claim) for name, claims in assessed.items() for claim in claims.values()]
    flips = ({"flipped": int(claim.verdict != usual.get(claim.key))} for _, claim in pairs)
    rows = [{"variant": x} | claim_row(claim) | next(flips) for x, claim in pairs]
    write_table(job.output("claims.csv"), rows, 4)
    fits.summarize(job, (value for name, claim in pairs for value in claim_values(claim, name)))
    draw(verdict_grid, job.output("claims.csv"), job.output("verdicts.png"))

    allowed = [name for name, (_, fit) in study.readings().items() if study.text_allows(fit)]
    rows = [
        readable_row({x: assessed[x][key] for x in allowed if key in assessed[x]}) for key in usual
    ]
    scope = f"These are for the readings that the paper's text allows: {', '.join(allowed)}."
    write_text(job.output("claims.md"), claims_page(rows, scope, study.mock.truth))
