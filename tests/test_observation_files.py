"""Observations as people save them, and as they get them wrong."""

import gzip
import io
import pickle

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eosinfer
from eosinfer.reading.text import TextTable

CLEAN = (
    "name,mass,radius,mass_error,radius_error\nPSR A,1.4,12.1,0.1,0.5\nÉtoile,2.01,11.5,0.04,1\n"
)


def read(tmp_path, content, name="stars.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return eosinfer.read_observations(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("PSR A", '"PSR A"').replace(",", "   "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(
            "name,mass,radius,mass_error,radius_error", "Name,M (Msun),R [km],Mass Error,sigma_R"
        ),
        "Our stars, 2026,,,\n,,,,\n" + CLEAN.replace("\n", "\n\n,,,,\n"),
        "# a comment\n#" + CLEAN + "# 1.9,10,0.1,0.1\n",
        CLEAN.replace("\nPSR", "\n,Msun,km,Msun,km\nPSR"),
        CLEAN.replace("\n", ",\n"),
        "name,M,R,DM\nPSR A,1.4(1),12.1(0.5),4.33\nÉtoile,2.01(4),11.5(1.0),15\n",
        "\\tablehead{\\colhead{Star} & \\colhead{$M$ ($M_\\odot$)} & "
        "\\colhead{$R$ (km)}}\n\\startdata\n"
        "PSR A & 1.4±0.1 & 12.1±0.5 \\\\\nÉtoile & 2.01±0.04 & 11.5±1\n\\enddata\n\\label{t}\n",
        CLEAN.replace(",", " "),
        CLEAN.replace("\nPSR", "\n-,-,-,-,-\nPSR").replace(",", " | "),
        CLEAN.replace("1.4", '"1,4"')
        .replace("12.1,0.1,0.5", '"12,1","0,1","0,5"')
        .replace("2.01,11.5,0.04", '"2,01","11,5","0,04"'),
    ],
)
def test_a_table_as_people_save_it(content, tmp_path):
    found = read(tmp_path, content)
    assert found.digest() == read(tmp_path, CLEAN).digest()
    assert found.names == ("PSR A", "Étoile")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace(",radius_error", ",other"), "radius_error is missing"),
        (CLEAN.replace("12.1", "NaN"), "line 2: radius is 'NaN'"),
        (CLEAN.replace("12.1", ""), "line 2: radius is empty"),
        (CLEAN.replace("1.4,12.1,0.1,0.5", "?,?,?,?"), "line 2: mass is"),
        ("mass,radius,mass_error,radius_error\n#N/A,12,.1,.5\n2,11,.1,.5\n", "line 2: mass is"),
        (CLEAN.replace("radius_error", "radius_error (2 sigma)"), "give 1σ"),
        (CLEAN.replace(",radius,", ",R (90% CL),"), "what '90% cl' means for radius"),
        (CLEAN.replace(",mass,", ",M [km],"), "what 'km' means for mass"),
        (CLEAN.replace(",radius,", ",R∞ (km),"), "radius is missing"),
        (CLEAN.replace("12.1", "12.1²"), "line 2: radius is '12.1²'"),
        (CLEAN.replace("0.5", "$0.5^{2}$"), "line 2: radius_error is"),
        (CLEAN.replace("name", "corelation"), "cannot tell"),
        (CLEAN.replace("0.04", "0"), "line 3: mass_error is 0"),
        (CLEAN.replace("0.5", "-0.5"), "line 2: radius_error is -0.5"),
        (CLEAN.replace("12.1", "12100").replace("11.5", "11500"), "line 2: .* metres"),
        (CLEAN.replace("0.5", "500"), "line 2: radius_error 500"),
        (CLEAN.replace("mass,radius,", "radius,mass,"), "swapped"),
        (CLEAN.replace("1.4", "1,4"), "line 2: has 6 cells"),
        (CLEAN.replace("name", "mass"), "two columns"),
        (CLEAN.partition("\n")[2], "no header"),
        (CLEAN.partition("\n")[0], "no row of numbers"),
        (" \n", "empty"),
        (pickle.dumps([1.4, 12.0]), "pickle"),
        (bytes(range(256)), "not a text file"),
        (CLEAN + "x,1.4,12,0.1,0.5\n" * 20_000, "limit"),
        (gzip.compress(b"1,2\n" * 16_000_000), "limit of 15,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_table_names_file_place_and_cause(content, words, tmp_path):
    with pytest.raises(eosinfer.InputError, match=rf"stars\.csv.*{words}"):
        read(tmp_path, content)


@given(
    st.lists(st.lists(st.floats(-1e30, 1e30), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from(
        [(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", "."), ("  ", ","), (" | ", ".")]
    ),
    st.sampled_from(["", "A title\n", "# x y z\n"]),
)
def test_any_numbers_survive_any_dialect(rows, dialect, head):
    separator, mark = dialect
    text = "".join(
        separator.join(f"{x:.17e}".replace(".", mark) for x in row) + "\n" for row in rows
    )
    table = TextTable(lambda: io.BytesIO((head + text).encode()), "t", {}, 10**6)
    assert np.transpose(table.load(range(3))).tolist() == rows


def test_unequal_errors_and_correlation_in_a_table_and_in_yaml(tmp_path):
    table = "mass,radius,mass_error,radius_error_low,radius_error_high,correlation\n"
    table += "1.4,12,0.1,0.5,0.9,0.3\n"
    entry = "- {Mass: 1.4, radius: 12, mass_error: 1e-1, radius_error: [.5, .9], correlation: 0.3}"
    assert read(tmp_path, table).digest() == read(tmp_path, entry, "o.yaml").digest()


SAMPLES = np.random.default_rng(0).normal([1.4, 12], [0.1, 0.5], (500, 2))
MASS, RADIUS = SAMPLES.T


def write_hdf5(path, **datasets):
    with h5py.File(path, "w") as file:
        file.update(datasets)


WRITERS = {
    "s.txt.gz": lambda path: np.savetxt(path, SAMPLES),
    "s.csv": lambda path: np.savetxt(path, SAMPLES, delimiter=",", header="M,R", comments=""),
    "s.npy": lambda path: np.save(path, SAMPLES),
    "wide.npy": lambda path: np.save(path, SAMPLES.T),
    "s.npz": lambda path: np.savez(path, radius=RADIUS, mass=MASS, notes=np.array({"a": 1})),
    "s.h5": lambda path: write_hdf5(path, **{"posterior/radius": RADIUS, "posterior/mass": MASS}),
    "records.h5": lambda path: write_hdf5(path, run=np.rec.fromarrays([RADIUS, MASS], names="R,M")),
}


def samples_in(tmp_path, name, extra="columns: [mass, radius]"):
    return read(tmp_path, f"observations: [{{type: samples, file: {name}, {extra}}}]", "o.yaml")


@pytest.mark.parametrize("name", WRITERS)
def test_samples_in_every_format(name, tmp_path):
    np.savetxt(tmp_path / "plain.txt", SAMPLES)
    WRITERS[name](tmp_path / name)
    assert samples_in(tmp_path, name).digest() == samples_in(tmp_path, "plain.txt").digest()


def test_a_column_divides_the_prior_out(tmp_path):
    np.savetxt(tmp_path / "a.txt", np.column_stack([SAMPLES, RADIUS]))
    np.savetxt(tmp_path / "b.txt", np.column_stack([1 / RADIUS, SAMPLES]))
    (first,) = samples_in(tmp_path, "a.txt", "columns: [mass, radius, prior]").parts
    (second,) = samples_in(tmp_path, "b.txt", "columns: [weight, mass, radius]").parts
    assert first.values == pytest.approx(second.values)


def test_weights_under_other_names_are_not_lost(tmp_path):
    for name, column in (("weight", RADIUS), ("logwt", np.log(RADIUS))):
        np.savetxt(tmp_path / name, np.column_stack([SAMPLES, column]), header=f"M R {name}")
    (first,), (second,) = (
        samples_in(tmp_path, "weight", "").parts,
        samples_in(tmp_path, "logwt").parts,
    )
    assert first.values == pytest.approx(second.values)


def test_a_merger_takes_the_source_frame(tmp_path):
    masses, lambdas = (
        np.column_stack([MASS + 0.4, MASS[::-1]]),
        np.column_stack([RADIUS, RADIUS[::-1]]),
    )
    header = "mass_1 mass_2 mass_1_source mass_2_source lambda_1 lambda_2"
    np.savetxt(tmp_path / "gw", np.hstack([1.1 * masses, masses, 30 * lambdas]), header=header)
    (merger,) = read(tmp_path, "- {type: merger, file: gw}", "o.yaml").parts
    assert merger.chirp_mass == pytest.approx((1.8 * 1.4) ** 0.6 / 3.2**0.2, rel=0.01)


@pytest.mark.parametrize("density", ["n [fm^-3]", "n_fm3"])
def test_a_band_takes_its_units_from_its_header(density, tmp_path):
    (tmp_path / "b").write_text(
        f"{density},low [GeV/fm^3],high [GeV/fm^3]\n.32,.01,.03\n1.1,.3,.9\n"
    )
    (band,) = read(tmp_path, "- {type: pressure_band, file: b}", "o.yaml").parts
    assert [*band.densities, *band.lows] == pytest.approx([1.9674, 6.763, 10, 300], rel=1e-3)


def test_a_band_with_an_upper_edge_in_another_unit_is_refused(tmp_path):
    (tmp_path / "b").write_text("density,low,high\n2,0,5e34\n3,0,2e35\n")
    with pytest.raises(eosinfer.InputError, match=r"line 2: pressure .* too large"):
        read(tmp_path, "- {type: pressure_band, file: b}", "o.yaml")


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


def test_a_pickled_array_is_never_loaded(tmp_path):
    np.save(tmp_path / "s.npy", np.array([Trap()]))
    with pytest.raises(eosinfer.InputError, match="pickled"):
        samples_in(tmp_path, "s.npy")


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (
            "{name: A, type: mass, mass: 2, mass_eror: 0.1}",
            r"entry 1 \(A\): mass_eror: unknown key",
        ),
        ("{type: mass, mass: 2, mass_error: 0}", "mass_error.*greater than 0"),
        ("{type: mass, mass: .nan, mass_error: 1}", "mass.*finite"),
        ("{mass: 12, radius: 1.4, mass_error: 1, radius_error: 0.1}", "swapped"),
        ("{type: mass, mass: 2, mass: 0.1}", "mass is given twice"),
        ("{type: pressure, density: 2, pressure: 3e34, pressure_error: 1e34}", "MeV"),
        (
            "{type: pressure, density: [0.3, 1.1], pressure: [20, 600], pressure_error: [9, 99]}",
            "fm",
        ),
        ("{type: comet}", "type must be one of"),
        ("{type: samples, file: absent.txt}", "absent.txt: cannot be read"),
        ("{type: samples, file: s.txt, columns: [radius, mass]}", "swapped"),
        ("{type: samples, file: w.txt, columns: [mass, radius]}", "cannot tell what column 3"),
        ("{type: samples, file: s.txt, columns: [mass, radios]}", "unknown column"),
        ("{type: grid, file: s.txt, columns: [mass, radius]}", "density"),
        ("{type: pressure, density: 0.16, pressure: 3, pressure_error: 1}", "density_unit"),
        ("{type: mass, mass: [}", "line 1: is not valid YAML"),
    ],
)
def test_a_bad_entry_is_named(entry, words, tmp_path):
    np.savetxt(tmp_path / "w.txt", np.column_stack([SAMPLES, MASS]))
    np.savetxt(tmp_path / "s.txt", SAMPLES)
    with pytest.raises(eosinfer.InputError, match=rf"o\.yaml.*{words}"):
        read(tmp_path, f"observations: [{entry}]", "o.yaml")


def test_public_files_of_every_kind(public_data, tmp_path):
    folder = public_data / "observations"
    entries = [
        f"{{type: samples, file: {path}, columns: [mass, radius]}}"
        for path in folder.glob("nicer/*")
    ]
    entries += [f"{{type: grid, file: {path}}}" for path in folder.glob("grids/*")]
    entries.append(f"{{type: merger, file: {folder}/gw/GW170817_gwtc1_lowspin.txt}}")
    columns = "[chirp_mass, q, lambda_1, lambda_2, weight]"
    entries.append(
        f"{{type: merger, file: {folder}/gw/GW190425_McQL1L2weights.npy, columns: {columns}}}"
    )
    *stars, first, second = read(tmp_path, f"observations: [{', '.join(entries)}]", "o.yaml").parts
    assert len(stars) == 8
    assert [first.chirp_mass, second.chirp_mass] == pytest.approx([1.186, 1.44], abs=0.005)
