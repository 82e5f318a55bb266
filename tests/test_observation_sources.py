"""Observations from memory, from other programs' formats, and from public releases."""

import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest
from astropy import units
from astropy.table import QTable, Table

import eosinfer
from eosinfer import read_observations
from helpers import DATA, cli

STARS = pd.DataFrame(
    {
        "name": ["#2", "0740"],
        "mass": [1.4, 2.07],
        "radius": [12.1, 11.5],
        "mass_error": [0.05, 0.07],
        "radius_error": [0.5, 1.0],
    }
)
NUMBERS = STARS.drop(columns="name").to_numpy()
IN_SI = QTable(
    {
        "name": list(STARS.name),
        "M": (NUMBERS[:, 0] * units.Msun).to("kg"),
        "R": NUMBERS[:, 1] * 1000 * units.m,
        "M_err": NUMBERS[:, 2] * units.Msun,
        "R_err": NUMBERS[:, 3] * 1e5 * units.cm,
    }
)


def assert_are_the_stars(observations):
    (found,), (typed,) = (
        observations.parts,
        read_observations([*STARS.assign(type="gaussian").to_dict("records")]).parts,
    )
    assert observations.names == ("#2", "0740")
    assert [*found.masses, *found.values] == pytest.approx([1.4, 2.07, 12.1, 11.5])
    assert np.vstack([found.mass_errors, found.value_errors]) == pytest.approx(
        np.vstack([typed.mass_errors, typed.value_errors])
    )


@pytest.mark.parametrize(
    "data",
    [
        STARS,
        STARS.set_index("name"),
        STARS.set_index("name").rename_axis(None),
        STARS.to_dict("records"),
        STARS.to_dict("list"),
        Table.from_pandas(STARS),
        IN_SI,
        [dict(row) for row in IN_SI],
        STARS.drop(columns="radius_error").assign(**{"dR [%]": [50 / 12.1, 100 / 11.5]}),
    ],
    ids=range(9),
)
def test_a_table_in_memory(data):
    assert_are_the_stars(read_observations(data))


WRITERS = {
    "s.xlsx": lambda path: STARS.to_excel(path, startrow=2, startcol=1, index=False),
    "s.csv": STARS.to_csv,
    "s.json": lambda path: STARS.to_json(path, orient="records"),
    "columns.json": STARS.to_json,
    "s.tex": IN_SI.write,
    "s.ecsv": IN_SI.write,
    "s.fits": IN_SI.write,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_that_another_program_wrote(name, tmp_path):
    WRITERS[name](tmp_path / name)
    assert_are_the_stars(read_observations(tmp_path / name))


@pytest.mark.parametrize(
    ("mass", "radius"),
    [
        ("1.40 ± 0.05", "11.5^{+1.3}_{-0.2}"),
        ("1.40(5)", "$11.5_{-0.2}^{+1.3}$"),
        ("1.40 +/- 0.05", "11.5 +1.3 −0.2"),
        (r"$1.40 \pm 0.05$", "11.5 (+1.3/-0.2)"),
    ],
)
def test_values_as_papers_print_them(mass, radius, tmp_path):
    (tmp_path / "t").write_text(
        f"Star & M & R \\\\\n\\hline\nA & {mass} & {radius} \\\\\n", "utf-8"
    )
    typed = {"mass": 1.4, "mass_error": 0.05, "radius": 11.5, "radius_error": [0.2, 1.3]}
    assert read_observations(tmp_path / "t").digest() == read_observations([typed]).digest()


def test_one_star_and_a_bare_array():
    for one in (STARS.iloc[0], dict(STARS.iloc[0])):
        assert read_observations(one).digest() == read_observations(STARS[:1]).digest()
    found = read_observations(NUMBERS, columns=list(STARS)[1:])
    assert found.digest() == read_observations(STARS).digest()


def test_viziers_errors_differ_in_their_case():
    (found,) = read_observations([{"M": 1.4, "e_M": 0.1, "R": 12, "E_R": 0.9, "e_R": 0.5}]).parts
    assert found.value_errors.tolist() == [[0.5, 0.9]]


def test_a_covariance_is_a_correlation():
    (found,) = read_observations(STARS.assign(cov_MR=[0.01, -0.035])).parts
    assert found.correlations == pytest.approx([0.4, -0.5])


@pytest.mark.parametrize(
    "column", ["weight", "radius_sys", "radius_lower", "redshift", "Unnamed: 7"]
)
def test_a_column_that_may_matter_must_be_explained(column):
    table = STARS.assign(**{column: [0.3, 0.4]})
    with pytest.raises(eosinfer.InputError, match=r"cannot tell.*columns: \{"):
        read_observations(table)
    assert_are_the_stars(read_observations(table, columns={"6": "skip"}))


def test_a_fit_says_what_it_read(tmp_path):
    STARS.assign(epoch=[205, 346]).rename(columns={"mass": "M"}).to_csv(tmp_path / "s", index=False)
    printed = cli(
        "fit", "s", "--out", "a", "--no-plots", "--preset", "paper", cwd=tmp_path
    ).stdout.splitlines()[0]
    assert printed == (
        "Read s: 2 row(s); used name, M as mass, radius, mass_error, radius_error; left out epoch"
    )


def test_one_star_in_two_places_is_refused():
    samples = {"type": "samples", "file": DATA / "cases/stars/clean_samples.txt"}
    timing = {"type": "mass", "name": "PSR J0740+6620", "mass": 2.08, "mass_error": 0.07}
    for entries in ([samples, samples], [samples | {"name": "j0740+6620"}, timing]):
        with pytest.raises(eosinfer.InputError, match=r"entry 2.*entered twice"):
            read_observations(entries)
    with pytest.raises(eosinfer.InputError, match="entered twice"):
        read_observations(STARS) + read_observations(STARS[:1])


RANDOM = np.random.default_rng(0)
MASS, RADIUS, WEIGHT = RANDOM.normal(1.4, 0.1, 900), RANDOM.normal(12, 1, 900), RANDOM.random(900)
NICER = {
    "ST_PST__M_R.txt": (WEIGHT, 7e4 + RADIUS, MASS, RADIUS),
    "J0030_3spot_RM.txt": (RADIUS, MASS),
    "NICER+XMM_J0740_RM.txt": (RADIUS, MASS, WEIGHT),
    "J0740_gamma_NxX_lp40k_se001_wmrsamples.dat": (WEIGHT, MASS, RADIUS),
    "J0437_3C50_mrsamples_post_equal_weights.dat": (MASS, RADIUS),
}


@pytest.mark.parametrize("name", NICER)
def test_a_nicer_release_as_it_comes(name, tmp_path):
    np.savetxt(tmp_path / name, np.transpose(NICER[name]))
    with tarfile.open(tmp_path / "release.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / name, f"samples/{name}")
        archive.add(__file__, "README")
    columns = {"M": MASS, "R": RADIUS} | ({"weight": WEIGHT} if len(NICER[name]) > 2 else {})
    (expected,) = read_observations([{"type": "samples", "file": columns}]).parts
    for file in (name, "release.tar.gz"):
        (found,) = read_observations(tmp_path / file).parts
        assert found.values == pytest.approx(expected.values)


def test_a_merger_release_needs_no_yaml(tmp_path):
    shutil.copy(DATA / "cases/stars/pesummary.h5", tmp_path)
    (found,), (clean,) = (
        read_observations(x).parts
        for x in [tmp_path / "pesummary.h5", DATA / "cases/stars/clean_merger.yaml"]
    )
    assert found.chirp_mass == pytest.approx(clean.chirp_mass, rel=1e-4)


def test_a_distance_gives_the_redshift():
    """In Planck 2015, z = 0.1 lies at 475.3 Mpc."""
    source = {"m1": MASS + 0.3, "m2": MASS[::-1] - 0.2, "L1": 20 * RADIUS, "L2": 50 * RADIUS[::-1]}
    seen = source | {key: 1.1 * source[key] for key in ("m1", "m2")}
    far = seen | {"luminosity_distance [Gpc]": np.full(900, 0.4753)}
    entries = ({"file": source}, {"file": far}, {"file": seen, "redshift": 0.1})
    found = [read_observations([{"type": "merger"} | each]).parts[0].chirp_mass for each in entries]
    assert found[1:] == pytest.approx([found[0]] * 2, rel=1e-4)
    with pytest.raises(eosinfer.InputError, match="comoving_distance, so its masses may be"):
        read_observations(seen | {"comoving_distance": np.full(900, 432.0)})


MASSES, RADII = np.linspace(1, 2, 11), np.linspace(9, 15, 13)
MATRIX = np.exp(-(((MASSES[:, None] - 1.4) / 0.2) ** 2) - (RADII - 11) ** 2)
FRAME = pd.DataFrame(MATRIX, index=MASSES, columns=RADII)
MATRICES = {
    "axes.csv": (FRAME.to_csv, {}),
    "turned.xlsx": (FRAME.T.to_excel, {}),
    "g.npz": (lambda path: np.savez(path, R=RADII, M=MASSES, pdf=MATRIX.T), {}),
    "bare.txt": (
        lambda path: np.savetxt(path, MATRIX),
        {"mass": [1, 2], "radius": [9, 15], "rows": "mass"},
    ),
}


@pytest.mark.parametrize("name", MATRICES)
def test_a_grid_stored_as_a_matrix(name, tmp_path):
    write, keys = MATRICES[name]
    write(tmp_path / name)
    (found,) = read_observations([{"type": "grid", "file": tmp_path / name} | keys]).parts
    assert found.values == pytest.approx(MATRIX)
    assert [*found.origin, *found.spacing] == pytest.approx([1, 9, 0.1, 0.5])


@pytest.mark.parametrize("name", ["chi2", "values"])
def test_chi_squared_is_no_density(name, tmp_path):
    np.savez(tmp_path / "g.npz", R=RADII, M=MASSES, **{name: -2 * np.log(MATRIX)})
    with pytest.raises(eosinfer.InputError, match="density"):
        read_observations([{"type": "grid", "file": tmp_path / "g.npz"}])


@pytest.mark.parametrize("shift", [0, 60])
def test_a_grid_of_logarithms_is_no_density(shift, tmp_path):
    masses, radii = (x.ravel() for x in np.meshgrid(np.linspace(1, 2, 30), np.linspace(9, 15, 40)))
    logs = -(((masses - 1.4) / 0.1) ** 2 + (radii - 12) ** 2) / 2
    for name, values in (("plain", np.exp(logs)), ("log", logs + shift)):
        np.savetxt(tmp_path / name, np.column_stack([masses, radii, values]))
    entry = {"type": "grid", "file": tmp_path / "log"}
    with pytest.raises(eosinfer.InputError, match="logarithm: true"):
        read_observations([entry])
    (plain,) = read_observations([entry | {"file": tmp_path / "plain"}]).parts
    (found,) = read_observations([entry | {"logarithm": True}]).parts
    assert found.values == pytest.approx(plain.values)


@pytest.mark.parametrize(
    ("names", "same"),
    [
        (["J0740", "PSR J0740+6620"], True),
        (["J0740+6620", "j0740"], True),
        (["J0740+6620", "J0740-1234"], False),
        (["J1748-2446ad", "J1748-2446ao"], False),
    ],
)
def test_a_name_without_its_declination_is_the_same_star(names, same):
    stars = STARS.assign(name=names)
    for given in (stars, [stars[:1], stars[1:]]):
        if same:
            with pytest.raises(eosinfer.InputError, match="entered twice"):
                read_observations(given)
        else:
            assert len(read_observations(given)) == 2


def test_a_list_holds_anything_and_columns_apply_to_its_tables(tmp_path):
    STARS[:1].assign(probability=0.5).to_csv(file := tmp_path / "s.csv", index=False)
    bound, other = {"type": "max_mass", "name": "top", "upper": 2.3}, STARS[1:].assign(name="B")
    found = read_observations([str(file), "J0030", bound], columns={"probability": "skip"})
    assert found.names == ("#2", "J0030", "top")
    assert read_observations([other, found, "pqcd"]).names == ("B", *found.names, "pqcd")


def test_an_entry_spells_its_density_unit_as_a_column_may():
    entry = {"type": "pressure", "density": 0.32, "pressure": "20 ± 5"}
    usual, other = (read_observations([entry | {"density_unit": x}]) for x in ("fm^-3", "FM-3"))
    assert usual.digest() == other.digest()
    with pytest.raises(eosinfer.InputError, match="density_unit: must be one of"):
        read_observations([entry | {"density_unit": "g/cm3"}])
