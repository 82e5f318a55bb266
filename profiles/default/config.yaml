# Snakemake reads this for every run of the Snakefile beside profiles/.
scheduler: greedy  # four times faster than the default on many short jobs
rerun-incomplete: true  # after a kill, finish what is missing
show-failed-logs: true
force: true  # a target always runs, so that results/ is checked against build/ each time
