# The paper's numbers against ours.

PAPER_SECTIONS = ("paper_fit", "curvature", "mock", "phase_transition", "sweep")
MEASURES = [
    STEPS / f"{name}.npz"
    for name in ("mock_errors", "phase_transition_errors", "compare_polytropes")
]


rule curvatures:
    """§3.2: the second derivatives of tabulated EoS, which justify the regularizer."""
    input:
        SCRIPTS / "curvatures.py",
    output:
        STEPS / "curvatures.npz",
        RESULTS / "figure1.csv",
    log:
        LOGS / "curvatures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings(tables=STUDY.curvature.tables, model=STUDY.paper_fit.model),
    shell:
        RUN


rule claims:
    """The verdict on each claim."""
    input:
        SCRIPTS / "claims.py",
        STEPS / "curvatures.npz",
        MEASURES,
    output:
        STEPS / "claims.npz",
        reported(RESULTS / "claims.csv"),
        RESULTS / "claims.md",
        RESULTS / "claims_readable.csv",
    log:
        LOGS / "claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings(regularizer=STUDY.paper_fit.prior.regularizer, eos=STUDY.mock.truth),
    shell:
        RUN


rule summary:
    """Every value with its Monte Carlo error, for `eosinfer diff`."""
    input:
        SCRIPTS / "summary.py",
        STEPS / "claims.npz",
        MEASURES,
        MOCK_FITS + TRANSITION_FITS,
        [sweep_fits(BUILD, "paper", polytropes) for polytropes in ("five", "three")],
        ROW_FITS,
    output:
        summary_files(RESULTS),
        directory(RESULTS / "fits"),
    log:
        LOGS / "summary.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings(config=STUDY.sections(*PAPER_SECTIONS, "priors")),
    shell:
        RUN
