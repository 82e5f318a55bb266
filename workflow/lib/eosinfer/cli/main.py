"""The commands. Each imports what it needs only when it runs, so that `--help` is instant."""

import typer

from eosinfer.cli import compare, curve, diff, fit, published, results, study
from eosinfer.cli.process import one_line_errors, short_lived

app = typer.Typer(
    help="Infer the equation of state of dense matter from neutron stars.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    fit.fit,
    results.predict,
    results.band,
    results.star,
    results.leave_one_out,
    results.plot,
    published.published,
    curve.curve,
    curve.catalogue,
    compare.compare,
    diff.diff,
):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    study.study
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from eosinfer.provenance import __version__

        print(f"eosinfer {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", callback=_print_version, is_eager=True),
) -> None:
    pass


def main() -> None:
    with short_lived(), one_line_errors():
        app(prog_name="eosinfer")
