"""Fixed sets of EoS: reading, weighting and writing them."""

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

import eosinfer
from eosinfer.inference.exporting import set_bytes
from eosinfer.models.model import Members
from helpers import DATA, SHORT, assert_one_line_error, cli, narrow, prior_draws

MODEL, G_PER_CM3 = eosinfer.Polytropes(), 5.60958865e-13
STARS = [{"mass": m, "radius": 12.2, "mass_error": 0.05, "radius_error": 0.8} for m in (1.3, 1.9)]
FEW = ["SLY", "MPA1", "AP4", "H4"]
ANY_SIZE = {"sampler": SHORT | {"effective_eos": 0}}


def columns_of(name):
    eos = eosinfer.load_eos(name)
    densities = np.geomspace(eos.densities[0], 0.999 * eos.densities[-1], 400)
    matter = eos.pressure(densities) / G_PER_CM3, eos.energy_density(densities) / G_PER_CM3
    labels = "pressurec2", "energy_densityc2", "baryon_density"
    return pd.DataFrame(dict(zip(labels, (*matter, 2.7e14 * densities), strict=True)))


def radii_of(members):
    return members.predict(np.arange(len(members))[:, None])["radius_1.4"].to_numpy()


def assert_holds(members, names):
    expected = [eosinfer.solve(name).radius(1.4) for name in names]
    assert radii_of(members) == pytest.approx(expected, abs=0.01)


@pytest.fixture
def folder(tmp_path):
    (inner := tmp_path / "set" / "DRAWmod1000-000000").mkdir(parents=True)
    for number, name in zip((0, 1, 2, 10), FEW, strict=True):
        columns_of(name).to_csv(inner / f"eos-draw-{number:06}.csv", index=False)
        (inner / f"macro-eos-draw-{number:06}.csv").write_text("rhoc,M,R\n1,2,3\n")
    return inner.parent


@pytest.fixture(scope="module")
def drawn():
    draws = np.array([*dict.fromkeys(map(tuple, prior_draws(MODEL, 450)))][:400])
    return draws, [MODEL.eos(each) for each in draws]


def test_the_catalogue_as_a_set_has_the_stars_of_its_tables():
    names, quantities = eosinfer.catalogue_names(), ["radius", "tidal_deformability"]
    found = eosinfer.load_eos_set(names).predict(np.arange(len(names))[:, None], 1.2, quantities)
    for name, (heaviest, radius, tides) in zip(names, found.to_numpy(), strict=True):
        stars = eosinfer.solve(name)
        assert heaviest == pytest.approx(stars.max_mass, abs=0.001)
        assert radius == pytest.approx(stars.radius(1.2), abs=0.005)
        assert tides == pytest.approx(stars.tidal_deformability(1.2), rel=0.003)


def test_a_folder_as_it_is_released(folder):
    members = eosinfer.load_eos_set(folder)
    assert members.names[-1] == "eos-draw-000010"
    assert_holds(members, FEW)


def test_a_folder_of_tables_in_different_units(tmp_path):
    columns_of("SLY").to_csv(tmp_path / "a.csv", index=False)
    np.savetxt(tmp_path / "b.dat", columns_of("H4").to_numpy()[:, :2] * 7.4261602e-25)  # m⁻²
    np.savetxt(tmp_path / "c.dat", columns_of("AP4") * [G_PER_CM3, G_PER_CM3, 1 / 1.66e15])
    (tmp_path / "README.txt").write_text("Ours.")
    assert_holds(eosinfer.load_eos_set(tmp_path), ["SLY", "H4", "AP4"])
    (tmp_path / "d.dat").write_text("R M Lambda\n" + "12 1.4 300\n" * 9)
    with pytest.raises(eosinfer.InputError, match=r"d\.dat: lists masses and radii"):
        eosinfer.load_eos_set(tmp_path)


def test_an_hdf5_file_in_the_order_of_its_numbers(tmp_path):
    with h5py.File(tmp_path / "set.h5", "w") as file:
        for number, name in zip((0, 1, 2, 10), FEW, strict=True):
            file[f"eos/eos_{number}"] = columns_of(name).to_records(index=False)
        file["logweight"] = np.log([1, 2, 3, 4]) + 900
    members = eosinfer.load_eos_set(tmp_path / "set.h5")
    assert_holds(members, FEW)
    assert members.weights == pytest.approx([0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize(
    "text",
    [
        "1\n2\n0\n5\n",
        ",weight\n0,1\n1,2\n2,0\n10,5\n",
        "0.000e+00 1.0e+00\n1.000e+00 2.0e+00\n2.000e+00 0.0e+00\n1.000e+01 5.0e+00\n",
        "eos,weight\n10,5\n0,1\n1,2\n2,0\n77,9\n",
        "Name;Weight\neos-draw-000000.csv;0,5\neos-draw-000001.csv;1,0\n"
        "eos-draw-000002.csv;0,0\neos-draw-000010.csv;2,5\n",
        "# eos Mmax logweight_total\n0.0 2 0\n1.0 2 0.693147\n2.0 2 -inf\n10.0 2 1.609438\n",
    ],
)
def test_weights_as_people_write_them(folder, text):
    (folder / "Prior_Weights.csv").write_text(text)
    (folder / "weights.bak").write_text("1\n1\n1\n1\n")
    assert eosinfer.load_eos_set(folder).weights == pytest.approx(np.array([1, 2, 0, 5]) / 8)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([1, 2], "2 weight.s. for 4 EoS"),
        ([1, -2, 1, 1], "0 or more"),
        ([0, 0, 0, 0], "not all 0"),
        ({"a0": 1, "b1": 1, "c2": 1, "d10": 1}, "no weight for eos-draw-000000"),
        (pd.DataFrame({"weight (log)": [1, 2, 3, 4]}), "natural logarithms as logweight"),
        (pd.DataFrame({"logweight [log10]": [1, 2, 3, 4]}), "natural logarithms"),
        ({"0": 1, "1": 1, "2": 1}, "no weight for eos-draw-000010"),
    ],
)
def test_faulty_weights_are_refused(folder, weights, words):
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.load_eos_set(folder, weights)


def test_weights_in_hdf5_follow_its_names(tmp_path):
    with h5py.File(path := tmp_path / "set.h5", "w") as file:
        for name in FEW:
            file[f"eos/{name}"] = columns_of(name).to_records(index=False)
        file["weights"] = [[1], [2], [3], [4]]
    with pytest.raises(eosinfer.InputError, match="whose each weight is"):
        eosinfer.load_eos_set(path)
    with h5py.File(path, "a") as file:
        file["names"] = FEW
    members = eosinfer.load_eos_set(path)
    assert [members.weights[members.names.index(x)] for x in FEW] == pytest.approx(
        [0.1, 0.2, 0.3, 0.4]
    )


def test_copies_of_an_eos_count_once():
    with pytest.raises(eosinfer.ConvergenceError, match=r"effective size is [123]\.\d"):
        eosinfer.fit(STARS, eosinfer.load_eos_set(FEW * 50), preset="paper")


def test_a_folder_of_compose_tables_behind_a_link(tmp_path):
    (tmp_path / "linked").symlink_to(source := DATA / "cases/eos/compose_ns")
    assert_holds(eosinfer.load_eos_set(tmp_path), [source])


def test_weights_and_evidence_with_a_parameter_of_the_likelihood(drawn):
    """A radius with a Gaussian offset is one with a wider error, so the sums are known."""
    prior = np.random.default_rng(0).random(400) ** 2
    members = eosinfer.load_eos_set(drawn[1], prior)
    radii = MODEL.predict(drawn[0])["radius_1.4"].to_numpy()
    terms = np.log(prior / prior.sum()) + norm.logpdf(radii, 12.5, 0.5)
    weights = np.exp(terms - logsumexp(terms))
    plain = eosinfer.Likelihood("R", lambda stars: norm.logpdf(stars.radius(1.4), 12.5, 0.5))
    offset = eosinfer.Likelihood(
        "R", lambda stars, x: norm.logpdf(stars.radius(1.4) + x, 12.5, 0.3), {"x": norm(0, 0.4)}
    )
    uncut = {"prior": {"min_max_mass": 0}, "sampler": SHORT}
    for likelihood, tolerance in ((plain, 0.005), (offset, 0.06)):
        fit = eosinfer.fit(likelihood, members, settings=uncut)
        assert abs(fit.weights.to_numpy() - weights).sum() < 1.5 * tolerance
        assert fit.log_evidence[0] == pytest.approx(logsumexp(terms), abs=tolerance / 3)
        assert fit.effective_size == pytest.approx(1 / np.square(weights).sum(), rel=tolerance)
        assert fit.samples["radius_1.4"].mean() == pytest.approx(weights @ radii, abs=0.05)


def test_a_set_from_a_models_prior_gives_the_models_result_and_can_be_written(drawn, tmp_path):
    settings = narrow(sampler=SHORT)
    direct = eosinfer.fit(STARS, MODEL, settings=settings, evidence=True)
    fit = eosinfer.fit(STARS, eosinfer.load_eos_set(drawn[1]), settings=settings)
    assert fit.log_evidence[0] == pytest.approx(direct.log_evidence[0], abs=4 * fit.log_evidence[1])
    median, error = fit.summary().set_index("key").loc["radius_1.4.q50"].iloc[:2]
    assert 0.02 < error < 0.08  # that of the set, not of the chain
    assert median == pytest.approx(direct.samples["radius_1.4"].median(), abs=4 * error)
    fit.save(tmp_path / "fit", plots=False)
    saved = eosinfer.load_fit(tmp_path / "fit")
    assert saved.weights.equals(fit.weights)
    for number, each in enumerate((direct, saved)):
        each.export_eos(path := tmp_path / f"{number}.h5")
        expected = each.samples["radius_1.4"].to_numpy()
        assert radii_of(eosinfer.load_eos_set(path)) == pytest.approx(expected, abs=0.005)
    with h5py.File(path) as file:
        stars = file["ns/eos_7"][()]
        assert np.interp(1.4, stars["M"], stars["R"]) == pytest.approx(expected[7], abs=0.005)
    (tmp_path / "mine.h5").write_text("mine")
    for name, overwrite, words in (("mine", True, "not written by"), ("0", False, "already")):
        with pytest.raises(eosinfer.InputError, match=words):
            fit.export_eos(tmp_path / f"{name}.h5", overwrite=overwrite)


def test_too_few_eos_are_an_error_unless_they_are_to_be_ranked(folder, tmp_path):
    pd.DataFrame(STARS).to_csv(stars := tmp_path / "stars.csv", index=False)
    command = (
        "fit",
        stars,
        "--eos-set",
        folder,
        "--preset",
        "paper",
        "--no-plots",
        "--out",
        tmp_path / "o",
    )
    assert "effective size is" in cli(*command, check=False).stderr
    assert not (tmp_path / "o").exists()
    assert_one_line_error(cli(*command, "--model", "spectral", check=False), "--eos-set")
    fit = eosinfer.fit(STARS, eosinfer.load_eos_set(FEW), settings=ANY_SIZE)
    ranking = eosinfer.rank_catalogue(STARS).set_index("eos").log_likelihood[FEW]
    assert np.log(fit.weights).to_numpy() == pytest.approx(ranking - logsumexp(ranking), abs=0.25)


def test_an_exported_set_is_read_whatever_its_draws_look_like(tmp_path):
    """Some draws from the whole cube are too stiff to be recognised as dense matter."""
    model = eosinfer.GaussianProcess()
    draws = model.from_unit(np.random.default_rng(1).random((400, len(model.parameter_names))))[0]
    draws = draws[model.predict(draws).max_mass >= 1.97]
    (tmp_path / "set.h5").write_bytes(set_bytes(Members(model, draws)))
    found = eosinfer.load_eos_set(tmp_path / "set.h5").predict(np.c_[: len(draws)])
    assert found.to_numpy() == pytest.approx(model.predict(draws).to_numpy(), rel=0.005)


def test_a_file_of_logarithms_without_a_header_is_known_by_its_name(folder):
    np.savetxt(folder / "logweights.txt", np.log([1, 2, 3, 4]) + 2)
    assert eosinfer.load_eos_set(folder).weights == pytest.approx([0.1, 0.2, 0.3, 0.4])
