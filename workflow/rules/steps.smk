# For each target, one rule makes its tables from its fits, and one draws from those tables.
# A trigger is renewed whenever the files on disk are not what these settings and this code made.

FINISHED = {}

for target, groups in FIGURES.items():
    table_files = table_outputs(target)
    tables = study.tables(target, table_files)
    FINISHED[target] = [tables.receipt]

    rule:
        name:
            f"{target}_tables"
        input:
            trigger=tables.trigger,
            fits=study.fits[target],
        output:
            tables.receipt,
            table_files,
        log:
            f"results/logs/{target}_tables.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            python=PYTHON,
            script=SCRIPTS / "write_tables.py",
            target=target,
            stamp=tables.stamp,
            settings=study.settings_for(target),
        shell:
            "{params.python} {params.script:q} --target {params.target} --stamp {params.stamp}"
            " --settings {params.settings:q} --fits {input.fits:q} --outputs {output:q}"
            " >{log:q} 2>&1"

    for group, names in groups.items():
        figure_files = figure_outputs(target, names)
        figures = study.figures(f"{target}_{group}", tables, figure_files)
        FINISHED[target].append(figures.receipt)

        rule:
            name:
                f"{target}_{group}"
            input:
                summary=str(table_files[0]),
                triggers=[figures.trigger, tables.receipt],
            output:
                figures.receipt,
                figure_files,
            log:
                f"results/logs/{target}_{group}.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                python=PYTHON,
                script=SCRIPTS / "draw.py",
                function=f"draw_{target}",
                stamp=figures.stamp,
            shell:
                "{params.python} {params.script:q} {params.function} {params.stamp}"
                " {input.summary:q} {output:q} >{log:q} 2>&1"
