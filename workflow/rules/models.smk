# Models against each other, by their evidence.

from study.running.plans import model_settings

MODEL_SECTIONS = ("own_fit", "paper_fit", "mock", "phase_transition", "sweep", "observed", "models")
MODEL_FITS = expand(FITS / "models/{name}/0.npz", name=STUDY.models.names)
EVIDENCE_FITS = [
    BUILD.fits(f"models/{truth}_{polytropes}", STUDY.models.realizations)
    for truth in ("mock", "phase_transition")
    for polytropes in ("five", "three")
]


rule fit_model:
    """One data set with one model."""
    input:
        SCRIPTS / "fit_observed.py",
        KERNELS,
    output:
        FITS / "models/{model,[a-z-]+}/{realization}.npz",
    log:
        LOGS / "models/{model}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: model_settings(BUILD, w.model),
    shell:
        RUN


rule fit_evidence:
    """One realization of a mock experiment, with five polytropes or with three."""
    input:
        SCRIPTS / "sample_mock.py",
        KERNELS,
    output:
        FITS / "models/{truth}_{polytropes}/{realization}.npz",
    log:
        LOGS / "models/{truth}_{polytropes}/{realization}.log",
    conda:
        ENVIRONMENT
    resources:
        **FIT_RESOURCES,
    params:
        lambda w: BUILD.series(
            f"models/{w.truth}_{w.polytropes}",
            w.realization,
            w.truth,
            STUDY.with_polytropes(w.polytropes, STUDY.paper_fit.changed({"evidence": True})),
            stars=STUDY.mock_data(w.truth),
        ),
    shell:
        RUN


rule models_results:
    """The fits side by side, with their Bayes factors."""
    input:
        SCRIPTS / "models.py",
        MODEL_FITS,
        EVIDENCE_FITS,
    output:
        summary_files(RESULTS / "models"),
        reported(RESULTS / "models/comparison.csv"),
        RESULTS / "models/five_over_three.csv",
        directory(RESULTS / "models/fits"),
        figure(RESULTS / "models/posteriors"),
        figure(RESULTS / "models/priors"),
        figure(RESULTS / "models/intervals"),
    log:
        LOGS / "models_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        lambda w: settings("figures", config=STUDY.sections(*MODEL_SECTIONS)),
    shell:
        RUN


rule models:
    """Each EoS model on real data, and five polytropes against three."""
    input:
        rules.models_results.output,
