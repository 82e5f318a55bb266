# Real data.

DATA_SETS = STUDY.data_sets()
OBSERVED_FITS = expand(FITS / "observed/{name}/0.npz", name=DATA_SETS)
EACH_PLOT = {"patterns": ["{data}/{plot}.png"], "labels": {"data": "{data}", "figure": "{plot}"}}


rule fit_observed:
    """One data set."""
    input:
        SCRIPTS / "fit_observed.py",
        KERNELS,
    output:
        FITS / "observed/{data_set}/{realization}.npz",
    log:
        LOGS / "observed/{data_set}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"observed/{w.data_set}",
            "0",
            "",
            DATA_SETS[w.data_set][1],
            file=DATA_SETS[w.data_set][0],
        ),
    shell:
        RUN


rule observed_results:
    """Each fit as `eosinfer fit` saves it."""
    input:
        SCRIPTS / "observed.py",
        OBSERVED_FITS,
    output:
        summary_files(RESULTS / "observed"),
        reported(RESULTS / "observed/comparison.csv"),
        directory(RESULTS / "observed/fits"),
        reported(directory(RESULTS / "observed/figures"), **EACH_PLOT),
    log:
        LOGS / "observed_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("own_fit", "observed")),
    shell:
        RUN


rule observed:
    """Fits of the real data that the config lists."""
    input:
        rules.observed_results.output,
