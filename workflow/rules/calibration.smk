# Simulation-based calibration (Talts et al. 2018).

CASES = STUDY.calibration_cases()


rule fit_injection:
    """Stars of an EoS from the prior."""
    input:
        SCRIPTS / "fit_injection.py",
        KERNELS,
    output:
        FITS / "calibration/{case}/{injection}.npz",
    log:
        LOGS / "calibration/{case}/{injection}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"calibration/{w.case}",
            w.injection,
            "injection",
            CASES[w.case][1],
            stars=CASES[w.case][0],
        ),
    shell:
        RUN


rule calibration_results:
    """Ranks, coverage, and whether each case passes."""
    input:
        SCRIPTS / "calibration.py",
        [BUILD.fits(f"calibration/{case}", count) for case, (*_, count) in CASES.items()],
    output:
        summary_files(RESULTS / "calibration"),
        reported(RESULTS / "calibration/tests.csv"),
        expand(RESULTS / "calibration/{x}.csv", x=["coverage", "coverage_checks", "ranks", "pp"]),
        figure(RESULTS / "calibration/ranks"),
        figure(RESULTS / "calibration/pp"),
    log:
        LOGS / "calibration_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("own_fit", "calibration")),
    shell:
        RUN


rule calibration:
    """Whether the credible intervals are right."""
    input:
        rules.calibration_results.output,
