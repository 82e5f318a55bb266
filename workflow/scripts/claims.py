"""The verdict on each claim, under the study's own reading of the paper."""

from eosinfer.storage import read_archive, write_archive, write_table, write_text
from study.step import step
from study.tables import claim_tables
from study.tables.claims import assess_claims
from study.tables.measures import Recovery

SCOPE = """These are for one reading of the paper. The target `sensitivity` settles them with more
realizations, and says which depend on the reading: see sensitivity/claims.md."""

with step() as job:
    tables, mock, transition, radii = map(read_archive, job.inputs)
    found = Recovery(**mock["recovery"]), Recovery(**transition["recovery"])
    claims = assess_claims(
        tables["curvatures"], job.settings["regularizer"], *found, radii["sweeps"]
    )
    write_table(job.output("claims.csv"), map(claim_tables.claim_row, claims), 4)
    rows = [claim_tables.readable_row({"": claim}) for claim in claims]
    write_table(job.output("claims_readable.csv"), rows)
    write_text(job.output("claims.md"), claim_tables.claims_page(rows, SCOPE, job.settings["eos"]))
    values = [value for claim in claims for value in claim_tables.claim_values(claim)]
    write_archive(job.output("claims.npz"), {"values": values})
