# Each figure is drawn from the table of its name in results/.

ROWS = [(series, fit.prior) for series, fit in PRIOR_ROWS.values()]
ROW_FITS = [(MOCK_FITS if name == "paper/mock" else BUILD.fits(name, 1))[0] for name, _ in ROWS]


rule figure1:
    """Second derivatives of proposed EoS."""
    input:
        SCRIPTS / "draw_table.py",
        RESULTS / "figure1.csv",
    output:
        figure(FIGURES / "figure1"),
    log:
        LOGS / "figure1.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", plot="curvature"),
    shell:
        RUN


rule figure2:
    """The recovered EoS and its stars, under each prior."""
    input:
        SCRIPTS / "figure2.py",
        ROW_FITS,
    output:
        RESULTS / "figure2.csv",
        figure(FIGURES / "figure2"),
    log:
        LOGS / "figure2.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", rows=ROWS),
    shell:
        RUN


rule figure3:
    """Single curves within the 68% region."""
    input:
        SCRIPTS / "figure3.py",
        ROW_FITS[0],
    output:
        RESULTS / "figure3.csv",
        figure(FIGURES / "figure3"),
    log:
        LOGS / "figure3.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", rows=ROWS[:1]),
    shell:
        RUN


rule figure4:
    """Correlations between the pressures."""
    input:
        SCRIPTS / "figure4.py",
        MOCK_FITS[0],
    output:
        RESULTS / "figure4.csv",
        figure(FIGURES / "figure4"),
    log:
        LOGS / "figure4.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures"),
    shell:
        RUN


rule figure5:
    """A phase transition, and what five polytropes make of it."""
    input:
        SCRIPTS / "figure5.py",
        TRANSITION_FITS[0],
    output:
        RESULTS / "figure5.csv",
        figure(FIGURES / "figure5"),
    log:
        LOGS / "figure5.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", prior=STUDY.paper_fit.prior),
    shell:
        RUN


rule figure6:
    """The errors of the pressures over the realizations, in per cent."""
    input:
        SCRIPTS / "draw_table.py",
        RESULTS / "figure6.csv",
    output:
        figure(FIGURES / "figure6"),
    log:
        LOGS / "figure6.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", plot="error_distribution"),
    shell:
        RUN


rule figure7:
    """The marginal radius against the full posterior."""
    input:
        SCRIPTS / "figure7.py",
        holding(BUILD.fits("paper/sweep_five", STUDY.sweep.radii), STUDY.sweep.shown_radii),
    output:
        RESULTS / "figure7.csv",
        figure(FIGURES / "figure7"),
    log:
        LOGS / "figure7.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", radii=STUDY.sweep.shown_radii),
    shell:
        RUN


rule figure8:
    """Recovered against true radius."""
    input:
        SCRIPTS / "draw_table.py",
        RESULTS / "figure8.csv",
    output:
        figure(FIGURES / "figure8"),
    log:
        LOGS / "figure8.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", plot="bias"),
    shell:
        RUN


rule error_cdfs:
    """The errors of the pressures in dex, without and with a phase transition."""
    input:
        SCRIPTS / "draw_table.py",
        RESULTS / "error_cdf_sly.csv",
        RESULTS / "error_cdf_phase_transition.csv",
    output:
        figure(FIGURES / "error_cdf_sly"),
        figure(FIGURES / "error_cdf_phase_transition"),
    log:
        LOGS / "error_cdfs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings("figures", plot="error_distribution"),
    shell:
        RUN
