# Mock stars and mergers in numbers and with errors that lie in the future.

CELLS = STUDY.forecast.cells()
MERGER_CELLS = STUDY.merger_forecast.cells()
FORECAST_FIT = STUDY.forecast_fit()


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
            f"forecast/{w.cell}", w.realization, "forecast", FORECAST_FIT, stars=CELLS[w.cell]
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


rule fit_mergers:
    """One realization of one number of mergers."""
    input:
        SCRIPTS / "fit_mergers.py",
        KERNELS,
    output:
        FITS / "merger_forecast/{cell}/{realization}.npz",
    log:
        LOGS / "merger_forecast/{cell}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"merger_forecast/{w.cell}",
            w.realization,
            "mergers",
            STUDY.own_fit,
            mergers=MERGER_CELLS[w.cell],
        ),
    shell:
        RUN


rule merger_forecast_results:
    """The median error for each number of mergers."""
    input:
        SCRIPTS / "merger_forecast.py",
        [
            BUILD.fits(f"merger_forecast/{cell}", STUDY.merger_forecast.realizations)
            for cell in MERGER_CELLS
        ],
    output:
        summary_files(RESULTS / "merger_forecast"),
        RESULTS / "merger_forecast/merger_forecast.csv",
        figure(RESULTS / "merger_forecast/merger_forecast"),
    log:
        LOGS / "merger_forecast_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("own_fit", "merger_forecast")),
    shell:
        RUN


rule merger_forecast:
    """The part of `forecast` that is about mergers."""
    input:
        rules.merger_forecast_results.output,


rule forecast:
    """The errors to expect from future observations."""
    input:
        rules.forecast_results.output,
        rules.merger_forecast_results.output,
