# Memory and time are about twice what was measured (docs/cluster.md), and grow with each attempt.


rule compile_kernels:
    """Fill the compiled cache once, in two halves, rather than in the first fits."""
    output:
        f"{study.compiled}.{{part}}",
    log:
        "results/logs/compile_{part}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, attempt: 700 * attempt,
        runtime=lambda wildcards, attempt: 5 * attempt,
    params:
        python=PYTHON,
        script=SCRIPTS / "compile_kernels.py",
    shell:
        "{params.python} {params.script:q} {wildcards.part} {output:q} >{log:q} 2>&1"


rule fit:
    """One fit, or a batch of them (see fits_per_job)."""
    input:
        ancient(expand(rules.compile_kernels.output, part=["solver", "rest"])),
    output:
        f"{WORK}/fits/{{batch}}@{{stamp}}.npz",
    log:
        "results/logs/{batch}@{stamp}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, attempt: 1000 * attempt,
        runtime=lambda wildcards, attempt: (5 + len(study.items(wildcards)) // 4) * attempt,
    params:
        python=PYTHON,
        script=SCRIPTS / "fit.py",
        series=study.series,
        fits=study.items,
    shell:
        "{params.python} {params.script:q} {output:q} {params.series:q} {params.fits:q}"
        " >{log:q} 2>&1"
