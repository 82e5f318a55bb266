KERNELS = ancient(expand(STEPS / "kernels.{part}", part=["solver", "paper"]))


rule compile_kernels:
    """Fill the compiled cache once, in two halves, rather than in the first fits."""
    input:
        SCRIPTS / "compile_kernels.py",
    output:
        STEPS / "kernels.{part}",
    log:
        LOGS / "kernels.{part}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, attempt: 700 * attempt,
        runtime=lambda wildcards, attempt: 5 * attempt,
    params:
        lambda w: settings("fits", part=w.part),
    shell:
        RUN
