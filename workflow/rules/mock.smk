# §4: can 15 stars give back the EoS that made them? Figures 2, 3, 4 and 6.

MOCK_FITS = BUILD.fits("paper/mock", STUDY.mock.realizations)
PRIOR_ROWS = STUDY.prior_rows()


rule fit_mock:
    """One realization of noise on the stars of mock.truth."""
    input:
        SCRIPTS / "fit_mock.py",
        KERNELS,
    output:
        FITS / "{reading}/mock/{realization}.npz",
    log:
        LOGS / "{reading}/mock/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"{w.reading}/mock",
            w.realization,
            "mock",
            READINGS[w.reading],
            stars=STUDY.mock_data("mock"),
        ),
    shell:
        RUN


rule fit_mock_with_prior:
    """The first realization again, under another of Figure 2's priors."""
    input:
        SCRIPTS / "fit_mock.py",
        KERNELS,
    output:
        FITS / "paper/prior_{prior}/{realization}.npz",
    log:
        LOGS / "paper/prior_{prior}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"paper/prior_{w.prior}",
            w.realization,
            "mock",
            PRIOR_ROWS[w.prior][1],
            stars=STUDY.mock_data("mock"),
        ),
    shell:
        RUN


rule mock_errors:
    """The error of each most likely pressure, over the realizations."""
    input:
        SCRIPTS / "pressure_errors.py",
        MOCK_FITS,
    output:
        STEPS / "mock_errors.npz",
        RESULTS / "error_cdf_sly.csv",
        RESULTS / "figure6.csv",
    log:
        LOGS / "mock_errors.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings(),
    shell:
        RUN
