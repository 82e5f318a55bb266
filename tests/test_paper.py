"""From a fit to a paper: bands, tables, figures, the page, and what prints at the prompt."""

import html.parser
import io
import pickle
import re
from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from typer.testing import CliRunner

import eosinfer
from eosinfer.api.latex import with_errors
from eosinfer.cli.main import app
from eosinfer.eos.matter import Matter
from eosinfer.plots.sources import draw_sources
from helpers import DATA, SHORT, TWINS, narrow

NAME = "<b>$A_1 & 5%"
SETTINGS = narrow(sampler=SHORT | {"effective_samples": 2000})
ENTRIES = [
    {"name": NAME, "mass": "1.4 ± 0.1", "radius": "12.6 ± 1.5"},
    {"name": "B", "mass": "1.9 ± 0.1", "radius": "11.8 ± 0.5"},
    {"name": "Merger", "type": "merger", "chirp_mass": 1.19, "mass_ratio": "0.9 ± 0.1"}
    | {"lambda_tilde": "400 ± 150"},
    {"name": "Remnant", "type": "max_mass", "upper": 2.15},
]


@pytest.fixture(scope="module")
def fit():
    return eosinfer.fit(ENTRIES, settings=SETTINGS, evidence=True)


@pytest.fixture(scope="module")
def folder(fit, tmp_path_factory):
    fit.save(folder := tmp_path_factory.mktemp("paper") / "fit", plots=False)
    return folder


@pytest.fixture(autouse=True)
def closing():
    yield
    pyplot.close("all")


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize(("quantity", "place"), [("radius", 1.4), ("pressure", 2.2)])
def test_a_band_is_the_interval_of_the_draws(fit, quantity, place):
    for prior, draws in ((False, fit.samples), (True, fit.prior_samples)):
        band = fit.band(quantity, 0.8, prior=prior)
        expected = draws[f"{quantity}_{place}"].quantile([0.1, 0.5, 0.9]).to_numpy()
        assert band.set_index(band.columns[0]).loc[place].to_numpy() == pytest.approx(
            expected, 0.003
        )
    assert fit.band("radius").mass.max() == pytest.approx(
        fit.samples.max_mass.quantile(0.95), abs=0.03
    )


def test_the_noise_of_the_most_likely_covers_peaks_of_like_height(fit):
    starts = {"max_mass": np.array([2.05, 2.05, 2.25, 2.9])}
    found = replace(fit.result, starts=starts, heights=np.array([0, -0.01, -0.3, -5]))
    found = replace(found, settings=found.settings.changed({"most_likely": "likelihood"}))
    assert found.most_likely("max_mass") == pytest.approx((2.05, 0.2 * 2**0.5 / 3), abs=0.002)


def test_densities_may_be_in_other_units(fit):
    given = fit.band("chemical_potential", at=[0.32], density_unit="fm^-3")
    same = fit.band("chemical_potential", at=[2], density_unit="n0")
    assert given.density[0] == 0.32
    assert given["median"][0] == pytest.approx(same["median"][0])


def test_a_saved_fit_answers_as_the_fit_did(fit, folder):
    for other in (eosinfer.load_fit(folder), pickle.loads(pickle.dumps(fit))):
        pd.testing.assert_frame_equal(other.observations.table(), fit.observations.table())
        pd.testing.assert_frame_equal(other.star("Merger"), fit.star("Merger"))
        assert other.model.parameter_names == fit.model.parameter_names
        assert other.observations.digest() == fit.observations.digest()
    assert "Remnant" in (folder / "settings.json").read_text()


def test_every_kind_of_observation_survives_saving():
    from eosinfer.observations.stored import observations_of, record_of
    from eosinfer.storage import archive_bytes, read_archive

    entries = [
        {"type": "inertia", "mass": 1.338, "moment_of_inertia": "1.4 ± 0.1"},
        {"type": "mass", "mass": "2.5 ± 0.1", "neutron_star_probability": 0.5, "spin": 300},
        {"type": "pressure", "density": 2, "pressure": 20, "pressure_error": 5},
    ]
    data = eosinfer.published("J0030", "GW170817", "chiral-eft", "pqcd")
    data += eosinfer.read_observations(entries)
    data += eosinfer.Likelihood("mine", lambda stars: 0 * stars.max_mass)
    found = observations_of(read_archive(io.BytesIO(archive_bytes(record_of(data)))))
    assert (found.names, found.citations) == (data.names, data.citations)
    assert found[:-1].digest() == data[:-1].digest()
    with pytest.raises(eosinfer.InputError, match="mine: its fit was saved with its name alone"):
        eosinfer.fit(found["mine"], settings=SETTINGS)


def test_observations_are_indexed_and_left_out():
    pair = eosinfer.Likelihood(["x", "y"], lambda stars: -stars.radius([1.0, 1.5]))
    data = eosinfer.read_observations(ENTRIES) + eosinfer.published("J0740") + pair
    assert [each.names[0] for each in data] == list(data.names) == list(data.table().name)
    assert data["PSR J0740+6620"].citations == eosinfer.published("J0740").citations
    assert data[["B", -1]].names == data.without(0, "x", 2, 3, "j0740").names == ("B", "y")
    assert data["B"].parts[0].values.tolist() == [11.8]
    with pytest.raises(eosinfer.InputError, match=r"among the 7 observations: .*Merger"):
        data["C"]


def test_leaving_out_agrees_with_a_fit_without(fit):
    """A wall leaves all weights equal, so it must be seen in another way."""
    table = fit.leave_one_out()
    assert (table.method[NAME], table.method["Remnant"]) == ("reweighted", "refitted")
    for name in (NAME, "Remnant"):
        other = eosinfer.fit(fit.observations.without(name), settings=SETTINGS, seed=1)
        summary = other.summary().set_index("key")
        for key in ("radius_1.4.q50", "radius_1.4.q95", "max_mass.q95"):
            close = 4.5 * 1.6 * summary.mc_error[key]
            assert table.loc[name, key] == pytest.approx(summary.value[key], abs=close)
    assert table.loc["Remnant", "max_mass.shift"] < -0.02


@pytest.mark.parametrize(
    ("ends", "text"),
    [
        ([10.957, 11.402, 11.991], "$11.40^{+0.59}_{-0.44}$"),
        ([192.9, 247.0, 350.7], "$247^{+104}_{-54}$"),
        ([0.0, 0.0, 0.0], "$0$"),
        ([1.0, 2.0, np.inf], r"$2.0^{+\infty}_{-1.0}$"),
        ([np.nan] * 3, "--"),
    ],
)
def test_latex_rounds_to_the_errors(ends, text):
    assert with_errors(ends) == text


def test_latex_has_any_quantity_at_any_level(fit, folder):
    text = fit.to_latex(["central_density_max", "P2"], level=0.5)
    low, median, high = fit.predict("max", "central_density").iloc[:, 1].quantile([0.25, 0.5, 0.75])
    numbers = re.search(r"\$([\d.]+)\^\{\+([\d.]+)\}_\{-([\d.]+)\}", text).groups()
    assert [*map(float, numbers)] == pytest.approx([median, high - median, median - low], abs=0.006)
    options = "--quantity", "central_density_max", "--quantity", "P2", "--level", 0.5
    printed = command("compare", folder, "--latex", "--label", NAME, *options)
    assert printed == text.replace("Posterior", r"\textless{}b\textgreater{}\$A\_1 \& 5\%")


def test_bayes_factors_stay_within_each_data_set(fit):
    def changed(digest, evidence):
        return eosinfer.Fit(replace(fit.result, data_digest=digest, evidence=[evidence, 0.1]))

    fits = {"a1": changed("a", -3), "b1": changed("b", -9), "a2": changed("a", -4)}
    table = eosinfer.compare(fits | {"b2": changed("b", -7), "c": changed("c", 0)}, ["radius_max"])
    assert table.log_bayes_factor.tolist() == pytest.approx([0, 0, -1, 2, np.nan], nan_ok=True)
    assert table.note.tolist() == ["", "against b1", "", "against b1", "other data"]
    assert r"$\ln B$ & $0.00 \pm 0.00$ & -- & $-1.00" in eosinfer.compare(fits, latex=True)


def test_the_commands_give_what_python_does(fit, folder):
    def printed(*arguments):
        return pd.read_csv(io.StringIO(command(arguments[0], folder, *arguments[1:], "--csv")))

    for found, expected in (
        (printed("band", "trace_anomaly", "--level", 0.5), fit.band("trace_anomaly", 0.5)),
        (printed("star", "B"), fit.star("B")),
        (printed("predict", "max_mass", "compactness_max"), fit.predict("max", "compactness")),
    ):
        pd.testing.assert_frame_equal(found, expected, rtol=1e-4)
    assert "lambda_tilde" in command("star", folder, "Merger")
    command("plot", folder, folder, "--kind", "tidal", "--out", folder.parent / "two.svg")
    assert "Merger" in (folder.parent / "two.svg").read_text()


def test_fits_overlay_with_each_source_once_and_leave_the_style_alone(fit):
    before, (figure, axes) = dict(mpl.rcParams), pyplot.subplots()
    assert fit.plot("mass_radius", axes, label="One", color="red", prior=False) is figure
    fit.plot("mass_radius", ax=axes, label="Two", levels=0.5, prior=False)
    labels = [text.get_text() for text in axes.get_legend().get_texts()]
    assert labels[:2] == ["One, 68% and 90%", "Two, 50%"]
    assert sorted(labels[2:]) == [NAME.replace("$", r"\$"), "B", "Merger", "Remnant"]
    one, two = (x for x in axes.collections if x.get_label().endswith("%"))
    assert one.get_edgecolor().tolist() == [[1, 0, 0, 1]]
    assert one.get_linestyle() != two.get_linestyle()
    assert 9.5 < axes.get_xlim()[0] < 11 and 14.1 < axes.get_xlim()[1] < 15
    assert dict(mpl.rcParams) == before


def test_a_merger_is_drawn_at_about_its_true_radius():
    for stars in map(eosinfer.solve, ("SLY", "MPA1", "MS1")):
        (merger,) = eosinfer.mock_mergers(stars, [1.4, 1.3], dither=False).parts
        draw_sources(axes := pyplot.figure().gca(), merger.sketches(), "radius")
        assert axes.lines[0].get_xdata()[0] == pytest.approx(stars.radius(1.35), rel=0.02)


def test_twins_get_a_band_for_each_branch(fit):
    model = eosinfer.Transition()
    draws = TWINS * np.random.default_rng(0).normal(1, 0.002, (len(fit.samples), 7))
    twins = eosinfer.Fit(replace(fit.result, matter=Matter.of(model.rows(draws)).record()))
    first, second = eosinfer.solve(model.eos(TWINS)).branches
    mass = (first.max_mass + second.min_mass) / 2
    found = [twins.band(at=mass, branch=branch)["median"][0] for branch in (0, 1)]
    assert found == pytest.approx([first.radius(mass), second.radius(mass)], abs=0.05)
    assert (twins.twin_probability, fit.twin_probability) == pytest.approx((1, 0), abs=0.05)
    assert "Twin stars have probability 1." in repr(twins)
    options = {"levels": 0.9, "data": False}
    assert [len(x.plot(**options).axes[0].collections) for x in (twins, fit)] == [2, 1]


def test_draws_without_one_value_stay_in_the_other_panels_and_are_marked(fit):
    figure = fit.plot("corner", quantities=["max_mass", "radius_2.1"])
    assert figure.axes[0].get_xlim()[0] < 1.98
    share = f"{(fit.samples.max_mass > 2.1).mean():.0%}"
    assert share in figure.axes[-1].get_xlabel()
    assert f"Among the {share[:-1]}" in fit.to_latex(["radius_2.1"])
    with pytest.raises(eosinfer.InputError, match="radius_3: too few draws"):
        fit.plot("corner", quantities=["max_mass", "radius_3"])


def test_a_corner_takes_any_columns_and_a_second_fit(fit):
    figure = fit.plot("corner", quantities=["radius_2", "central_density_max"], label="One")
    assert fit.plot("corner", ax=figure, label="Two", prior=False) is figure
    assert len(figure.axes) == 4
    assert [x.get_text()[:3] for x in figure.legends[0].get_texts()] == ["One", "Pri", "Two"]


def test_the_page_needs_no_other_file_and_keeps_text_as_text(fit, folder):
    class Reader(html.parser.HTMLParser):
        text, tags = "", ()

        def handle_data(self, data):
            self.text += data

        def handle_starttag(self, tag, attributes):
            self.tags += (tag, *dict(attributes))

    for page in ((folder / "fit.html").read_text("utf-8"), fit.observations._repr_html_()):
        (reader := Reader()).feed(page)
        assert NAME in reader.text
        assert not {"script", "href", "link"} & set(reader.tags)


def test_things_print_as_tables(fit):
    median = f"{fit.samples['radius_2'].median():.4g}"
    for thing, word in (
        (fit, median),
        (fit.observations, "Remnant"),
        (fit.model, "P5"),
        (eosinfer.solve("SLY"), "2.04"),
    ):
        assert word in repr(thing)
        assert word in thing._repr_html_()
    many = eosinfer.mock_observations(eosinfer.solve("SLY"), np.linspace(1, 2, 500))
    assert repr(many).count("\n") < 50


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda fit: fit.band("radius", level=90), "between 0 and 1"),
        (lambda fit: fit.band("cs2"), "sound_speed_squared"),
        (lambda fit: fit.star("Remnant"), "but a bound on Mmax"),
        (lambda fit: fit.star("nobody"), "B, Merger"),
        (lambda fit: fit.to_latex(["radius"]), "as in radius_1.6"),
        (lambda fit: fit.plot("mr"), "mass_radius"),
        (lambda fit: fit.plot(colour="red"), "it takes kind, ax, color"),
        (lambda fit: fit.plot(color="rot"), "one of matplotlib's"),
        (lambda fit: fit.plot(ax=3), "Axes"),
        (lambda fit: fit.save(None), "must be a path"),
        (lambda fit: eosinfer.compare([fit]), "a dict of names and fits"),
        (lambda fit: eosinfer.fit(ENTRIES, progress="yes"), "True, False or a function"),
        (lambda fit: eosinfer.fit(ENTRIES, sead=1), "preset, seed"),
        (lambda fit: eosinfer.Polytropes(segmnets=3), "densities, segments"),
    ],
)
def test_a_wrong_argument_is_told_what_is_accepted(fit, call, words):
    with pytest.raises(eosinfer.InputError, match=words):
        call(fit)


def test_a_fit_of_format_1_has_bands_with_or_without_its_model():
    whole, lost = (eosinfer.load_fit(DATA / "format_1") for _ in range(2))
    lost.result.samples["radius_1.4"] += 0.6  # as if its model were a subclass
    found, stored = (x.band("radius", at=[1.0, 1.8]).to_numpy() for x in (whole, lost))
    assert found == pytest.approx(stored, abs=0.02)
    assert lost.plot().legends and whole.observations.names == whole.observation_names
    assert "Posterior" in lost.to_latex() and "R(1.4)" in repr(lost)


def test_a_corner_takes_a_repeated_name_and_a_column_that_the_prior_lacks(fit):
    figure = fit.plot("corner", quantities=["max_mass", "log_posterior", "max_mass"])
    assert [x.get_gid() for x in figure.axes if x.get_gid()] == ["max_mass", "log_posterior"]
