# §4: the same stars, of two polytropes that break between two fiducial densities. Figure 5.

TRANSITION_FITS = BUILD.fits("paper/phase_transition", STUDY.phase_transition.realizations)


rule fit_phase_transition:
    """One realization of noise on the stars of the two polytropes."""
    input:
        SCRIPTS / "fit_mock.py",
        KERNELS,
    output:
        FITS / "{reading}/phase_transition/{realization}.npz",
    log:
        LOGS / "{reading}/phase_transition/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"{w.reading}/phase_transition",
            w.realization,
            "phase_transition",
            READINGS[w.reading],
            stars=STUDY.mock_data("phase_transition"),
        ),
    shell:
        RUN


rule phase_transition_errors:
    """The error of each most likely pressure, over the realizations."""
    input:
        SCRIPTS / "pressure_errors.py",
        TRANSITION_FITS,
    output:
        STEPS / "phase_transition_errors.npz",
        RESULTS / "error_cdf_phase_transition.csv",
    log:
        LOGS / "phase_transition_errors.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings(),
    shell:
        RUN
