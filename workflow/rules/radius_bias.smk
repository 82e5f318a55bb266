# The sweep of §5 under each prior, without noise and with it.

from study.mocks.designs import line_item

BIAS_FITS = [
    BUILD.fits(f"radius_bias/{prior}/{radius:g}", ["exact", *range(STUDY.radius_bias.realizations)])
    for prior in STUDY.radius_bias.priors
    for radius in STUDY.radius_bias.radii
]


rule fit_radius_bias:
    """Stars near one radius, under one prior."""
    input:
        SCRIPTS / "fit_line.py",
        KERNELS,
    output:
        FITS / "radius_bias/{prior}/{radius}/{realization}.npz",
    log:
        LOGS / "radius_bias/{prior}/{radius}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"radius_bias/{w.prior}",
            [line_item(w.radius, each) for each in items_in(w.realization)],
            "line",
            STUDY.paper_fit.changed({"prior": {"shape": w.prior}}),
            stars=STUDY.line_data(STUDY.paper_fit),
        ),
    shell:
        RUN


rule radius_bias_results:
    """Bias, scatter and coverage at each radius."""
    input:
        SCRIPTS / "radius_bias.py",
        BIAS_FITS,
    output:
        summary_files(RESULTS / "radius_bias"),
        RESULTS / "radius_bias/bias.csv",
        figure(RESULTS / "radius_bias/bias"),
    log:
        LOGS / "radius_bias_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("paper_fit", "sweep", "radius_bias")),
    shell:
        RUN


rule radius_bias:
    """Which radius to quote."""
    input:
        rules.radius_bias_results.output,
