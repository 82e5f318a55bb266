# Truths from outside the fit's own prior: the catalogue's tables, and other populations of masses.

from study.running.plans import robustness_fits

METHODS = STUDY.robustness_methods()
POPULATIONS = STUDY.population_cases()


rule fit_table:
    """Stars of one table, by the default method or the paper's."""
    input:
        SCRIPTS / "fit_table.py",
        KERNELS,
    output:
        FITS / "robustness/tables/{method}/{design}/{table}/{realization}.npz",
    log:
        LOGS / "robustness/tables/{method}/{design}/{table}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"robustness/tables/{w.method}/{w.design}",
            [f"{w.table}-{each}" for each in items_in(w.realization)],
            f"robustness/{w.design}",
            METHODS[w.method],
            stars=STUDY.robustness.designs[w.design],
        ),
    shell:
        RUN


rule fit_population:
    """Stars of an EoS from the prior, with masses from a population that the fit does not know."""
    input:
        SCRIPTS / "fit_injection.py",
        KERNELS,
    output:
        FITS / "robustness/populations/{assumed}/{case}/{injection}.npz",
    log:
        LOGS / "robustness/populations/{assumed}/{case}/{injection}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"robustness/populations/{w.assumed}/{w.case}",
            w.injection,
            f"robustness/{w.case}",
            METHODS["default"].changed({"likelihood": {"population": w.assumed}}),
            stars=POPULATIONS[w.case],
        ),
    shell:
        RUN


rule robustness_results:
    """Bias, coverage and false alarms."""
    input:
        SCRIPTS / "robustness.py",
        robustness_fits(BUILD),
    output:
        summary_files(RESULTS / "robustness"),
        reported(RESULTS / "robustness/robustness.csv"),
        RESULTS / "robustness/tables.csv",
        figure(RESULTS / "robustness/robustness"),
    log:
        LOGS / "robustness_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("own_fit", "paper_fit", "robustness")),
    shell:
        RUN


rule robustness:
    """Whether a default fit can be trusted on any truth."""
    input:
        rules.robustness_results.output,
