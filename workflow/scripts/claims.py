"""The verdict on each claim, under the study's own reading of the paper."""

from eosinfer.storage import read_archive, write_archive, write_table, write_text
from study.step import step
from study.tables import claim_tables
from study.tables.claims import assess_claims
from study.tables.measures import Recovery

with step() as job:
    tables, mock, transition, radii = map(read_archive, job.inputs)
    found = Recovery(**mock["recovery"]), Recovery(**transition["recovery"])
    claims = assess_claims(
        tables["curvatures"], job.settings["regularizer"], *found, radii["sweeps"]
    )
    write_table(job.output("claims.csv"), map(claim_tables.claim_row, claims), 4)
    write_table(job.output("claims_readable.csv"), map(claim_tables.readable_row, claims))
    write_text(job.output("claims.md"), claim_tables.claims_page(claims))
    write_archive(job.output("claims.npz"), {"values": [*map(claim_tables.claim_value, claims)]})
