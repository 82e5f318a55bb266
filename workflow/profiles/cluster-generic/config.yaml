# snakemake --profile workflow/profiles/cluster-generic --default-resources account=A partition=P
# For any scheduler that can submit a job and wait for it, so that nothing has to ask after jobs.
# The command is SLURM's. Give another with --cluster-sync-submit-cmd (docs/cluster.md).
executor: cluster-sync
cluster-sync-submit-cmd: >-
  queue={resources.partition:q};
  srun --quiet --disable-status --input=none --output=.snakemake/log/job-%j.log --ntasks=1
  --cpus-per-task={threads} --mem={resources.mem_mb}M --time={resources.runtime}
  --account={resources.account:q} ${{queue:+"--partition=$queue"}}
default-resources: ["account=''", "partition=''"]
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60  # for a shared file system
seconds-between-status-checks: 1
max-status-checks-per-second: 1000  # a check asks nothing of the scheduler
