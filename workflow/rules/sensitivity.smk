# The paper's experiments again, under each reading of it.

from study.running.plans import reading_fits


rule sensitivity_results:
    """The claims under each reading."""
    input:
        SCRIPTS / "sensitivity.py",
        [reading_fits(BUILD, reading) for reading in READINGS],
    output:
        summary_files(RESULTS / "sensitivity"),
        reported(RESULTS / "sensitivity/claims.csv"),
        RESULTS / "sensitivity/claims.md",
        figure(RESULTS / "sensitivity/verdicts"),
    log:
        LOGS / "sensitivity_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings(
            "figures", config=STUDY.sections(*PAPER_SECTIONS, "sensitivity", "realizations_factor")
        ),
    shell:
        RUN


rule sensitivity:
    """The verdicts under each reading that the paper leaves open."""
    input:
        rules.sensitivity_results.output,
