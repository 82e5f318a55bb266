# snakemake --profile workflow/profiles/cluster-generic --default-resources account=A partition=P
# scheduler.py holds the commands of each scheduler.
executor: cluster-generic
cluster-generic-submit-cmd: submit.py
cluster-generic-status-cmd: status.py
cluster-generic-cancel-cmd: cancel.py
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60  # for a shared file system
seconds-between-status-checks: 3
