# Other people's analyses of real data, repeated with the observations that are built in.


rule fit_reproduction:
    """One analysis."""
    input:
        SCRIPTS / "fit_reproduction.py",
        KERNELS,
    output:
        FITS / "reproductions/{case}/{realization}.npz",
    log:
        LOGS / "reproductions/{case}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: settings(
            "public", case=w.case, file=STUDY.reproductions.file, seed=STUDY.seeds.sampler
        ),
    shell:
        RUN


rule reproductions_results:
    """Our intervals beside the published ones."""
    input:
        SCRIPTS / "reproductions.py",
        expand(FITS / "reproductions/{case}/0.npz", case=STUDY.reproductions.cases),
    output:
        summary_files(RESULTS / "reproductions"),
        RESULTS / "reproductions/reproductions.csv",
        figure(RESULTS / "reproductions/reproductions"),
    log:
        LOGS / "reproductions_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections("reproductions")),
    shell:
        RUN


rule reproductions:
    """Rutherford et al. 2024, the shift from J0614, and LIGO–Virgo 2018."""
    input:
        rules.reproductions_results.output,
