# Mock stars in numbers and with errors that lie in the future.

CELLS = STUDY.forecast.cells()


rule fit_forecast:
    """One realization of one design of observations."""
    input:
        SCRIPTS / "sample_mock.py",
        KERNELS,
    output:
        FITS / "forecast/{cell}/{realization}.npz",
    log:
        LOGS / "forecast/{cell}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"forecast/{w.cell}", w.realization, "forecast", STUDY.own_fit, stars=CELLS[w.cell]
        ),
    shell:
        RUN


rule forecast_results:
    """The median error of each design."""
    input:
        SCRIPTS / "forecast.py",
        [BUILD.fits(f"forecast/{cell}", STUDY.forecast.realizations) for cell in CELLS],
    output:
        summary_files(RESULTS / "forecast"),
        RESULTS / "forecast/forecast.csv",
        figure(RESULTS / "forecast/forecast"),
    log:
        LOGS / "forecast_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("own_fit", "forecast")),
    shell:
        RUN


rule forecast:
    """The errors to expect from future observations."""
    input:
        rules.forecast_results.output,
