# §5: five weak stars near one radius. Does marginalizing bias it? Figures 7 and 8.

from study.running.plans import sweep_fits, sweep_settings


rule fit_radius_sweep:
    """Stars near one radius, without noise, with five polytropes or with three."""
    input:
        SCRIPTS / "fit_line.py",
        KERNELS,
    output:
        FITS / "{reading}/sweep_{polytropes}{variant,|_secant|_log_uniform}/{radius}.npz",
    log:
        LOGS / "{reading}/sweep_{polytropes}{variant}/{radius}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: sweep_settings(BUILD, w.reading, w.polytropes, w.variant, w.radius),
    shell:
        RUN


rule marginalization_bias:
    """The marginal and the most likely radius against the true one, with five polytropes."""
    input:
        SCRIPTS / "marginalization_bias.py",
        sweep_fits(BUILD, "paper", "five"),
    output:
        STEPS / "marginalization_bias.npz",
    log:
        LOGS / "marginalization_bias.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings(),
    shell:
        RUN


rule compare_polytropes:
    """The same with three polytropes, beside it."""
    input:
        SCRIPTS / "compare_polytropes.py",
        rules.marginalization_bias.output,
        sweep_fits(BUILD, "paper", "three"),
    output:
        STEPS / "compare_polytropes.npz",
        RESULTS / "figure8.csv",
    log:
        LOGS / "compare_polytropes.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings(causality=STUDY.paper_fit.model.causality),
    shell:
        RUN
