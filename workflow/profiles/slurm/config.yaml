# snakemake --profile workflow/profiles/slurm --default-resources slurm_account=A slurm_partition=P
# Each rule states its own memory and time, and asks for more at each attempt.
executor: slurm
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60  # for a shared file system
slurm-init-seconds-before-status-checks: 5  # the jobs are short
