"""Reading and repairing EoS tables."""

import gzip
import json
import zipfile

import numpy as np
import pytest

import eosinfer
from helpers import TWINS, assert_one_line_error, cli

SLY = eosinfer.load_eos("SLY")
P, E, N = SLY.pressures, SLY.energy_densities, SLY.densities * 0.162651
GRAMS, DYNES = 1.782662e12, 1.602177e33  # per MeV/fm³
INDEX = np.arange(len(P))


def text(*columns, head="", separator=" "):
    return head + "".join(
        separator.join(f"{x:.9e}" for x in row) + "\n" for row in zip(*columns, strict=True)
    )


FORMATS = {
    "lal_old": text(P * 1.3238333e-12, E * 1.3238333e-12, separator="\t"),
    "lal_new": text(
        INDEX, N, E * GRAMS, P * DYNES, *[N] * 5, head="#\n# n_B [1/fm^3] eps[g/cm^3] P[dyn/cm^2]\n"
    ),
    "rns": text(E * GRAMS, P * DYNES, P, N * 1e39, head=f"{len(P)}\n"),
    "lorene": text(
        INDEX + 1, N, E * GRAMS, P * DYNES, head=f"#\n{len(P)}  <-- Number of lines\n#\n"
    ),
    "arizona": text(N * 1.66e15, P * GRAMS, E * GRAMS),
    "arizona_swapped_and_falling": text(N[::-1] * 1.66e15, E[::-1] * GRAMS, P[::-1] * GRAMS),
    "falling_in_cgs_under_comments": text(
        *(x[::-1] for x in (E * GRAMS, P * DYNES, N * 1e39)), head="#a model\n#column1: g/cm^3\n"
    ),
    "rns_with_a_dummy_row": text(
        *(np.insert(x, 0, first) for x, first in ((E * GRAMS, 7.8), (P * DYNES, 1), (P, 1))),
        np.insert(N * 1e39, 0, 4.7e24),
        head=f"{len(P) + 1} \n",
    ),
    "lorene_with_carriage_returns": text(
        INDEX + 1, N, E * GRAMS, P * DYNES, head=f"#\n{len(P)}  <-- Number of lines\n#\n"
    ).replace("\n", "\r\n"),
    "cgs_but_for_n": text(
        N, P * DYNES, E * GRAMS, head="# all in CGS units\nn , p , epsilon \n", separator=","
    ),
    "named": text(E, P, head="energy_density,pressure\n", separator=","),
    "named_with_units": text(
        P / 197.327, E / 1000, head="P [fm^-4],Epsilon (GeV/fm³)\n", separator=","
    ),
    "named_si": text(
        P * DYNES / 10, E * GRAMS * 1000, head="pressure,energy density\n", separator=","
    ),
    "units_in_a_second_row": text(
        P, E * GRAMS, head="p;eps\nMeV/fm3;g/cm3\n", separator=";"
    ).replace(".", ","),
    "phrases": text(E, P, head="# Energy density (MeV/fm^3)  Pressure (MeV fm^(-3))\n"),
    "suffixes": text(P / 1000, E / 1000, head="P_GeVfm3 eps_GeVfm3\n"),
    "rho_is_a_number": text(N, P, head="rho[fm^-3] P[MeV/fm3]\n"),
    "without_energy": text(N, P, head="My EoS\n\nn_B pressure\n"),
    "fortran": text(N, P, E, head="# n p e\n").replace("e+", "D+").replace("e-", "D-"),
}


def assert_is_sly(eos, tolerance=0.003):
    stars = eosinfer.solve(eos)
    assert [stars.max_mass, stars.radius(1.4)] == pytest.approx([2.0487, 11.727], abs=tolerance)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_recognised(name, tmp_path):
    (tmp_path / "plain").write_text(FORMATS[name], encoding="utf-8")
    (tmp_path / "packed.gz").write_bytes(gzip.compress(FORMATS[name].encode()))
    assert_is_sly(eosinfer.load_eos(tmp_path / "plain"))
    assert_is_sly(eosinfer.load_eos(str(tmp_path / "packed.gz")))


def test_compose_as_folder_and_zip(tmp_path):
    one, zero = np.ones(len(P)), np.zeros(len(P))
    thermo = text(
        one, INDEX + 1, one, P / N, *[zero] * 5, E / (N * 939.565) - 1, head="939.565 938.272 1\n"
    )
    files = {"eos.thermo": thermo, "eos.nb": text(N, head=f"1\n{len(N)}\n")}
    with zipfile.ZipFile(tmp_path / "eos.zip", "w") as archive:
        for name, content in files.items():
            (tmp_path / name).write_text(content)
            archive.writestr(f"folder/{name}", content)
    assert_is_sly(eosinfer.load_eos(tmp_path))
    assert_is_sly(eosinfer.load_eos(tmp_path / "eos.zip"))


def test_wrong_labels_need_the_right_ones(tmp_path):
    head = "baryon_density,pressurec2,energy_densityc2\n"
    (path := tmp_path / "t.csv").write_text(
        text(E * GRAMS, P * GRAMS, N * 1.66e15, head=head, separator=",")
    )
    with pytest.raises(eosinfer.InputError, match="--columns"):
        eosinfer.load_eos(path)
    assert_is_sly(eosinfer.load_eos(path, columns=["energy_density", "pressure", "baryon_density"]))


def test_a_table_keeps_its_twin_stars(tmp_path):
    eos, head = eosinfer.Transition().eos(TWINS), "pressurec2,energy_densityc2,baryon_density\n"
    columns = eos.pressures * GRAMS, eos.energy_densities * GRAMS, eos.densities * 2.7e14
    (tmp_path / "t.csv").write_text(text(*columns, head=head, separator=","))
    found, true = (
        [(x.max_mass, x.radius("max")) for x in eosinfer.solve(each).branches]
        for each in (tmp_path / "t.csv", eos)
    )
    assert len(true) == 2
    assert np.array(found) == pytest.approx(np.array(true), abs=0.005)


def test_repairs_are_made_and_reported(tmp_path):
    core, dented = E > 80, P.copy()
    dented[np.argmax(E > 400)] *= 0.5
    (tmp_path / "t").write_text(text(dented[core], E[core], head="pressure energy_density\n"))
    eos = eosinfer.load_eos(tmp_path / "t")
    assert_is_sly(eos, 0.005)
    assert ["pressure falls" in eos.repairs[0], "SLY crust" in eos.repairs[1]] == [True, True]


@pytest.mark.parametrize("first", [0, 1, 5])
def test_a_bag_model_stays_bare(first, tmp_path):
    pressures = np.linspace(first, 1200, 60)
    (tmp_path / "t").write_text(
        text(pressures, 3 * pressures + 224, head="P[MeV/fm3] e[MeV/fm3]\n")
    )
    eos = eosinfer.load_eos(tmp_path / "t")
    stars = eosinfer.solve(eos)
    assert "self-bound" in eos.repairs[0]
    assert [stars.max_mass, stars.radius(stars.max_mass)] == pytest.approx(
        [2.033, 11.09], rel=0.002
    )  # Witten 1984


def test_a_fine_table_with_few_digits(tmp_path):
    densities = np.append(np.geomspace(1e-9, 0.49, 200), np.geomspace(0.5, 6, 10_000))
    table = np.column_stack([SLY.pressure(densities), SLY.energy_density(densities)])
    np.savetxt(tmp_path / "t", table, fmt="%.3e", header="P[MeV/fm3] e[MeV/fm3]")
    stars = eosinfer.solve(tmp_path / "t")
    assert stars.radius(1.4) == pytest.approx(11.727, abs=0.003)
    assert not any("acausal" in note for note in stars.notes)


def test_notes_say_where_a_table_is_acausal_or_ends():
    assert eosinfer.solve(SLY).notes == ()
    assert "acausal" in eosinfer.solve(eosinfer.load_eos("AP4")).notes[0]
    assert "lower limit" in eosinfer.solve(eosinfer.load_eos("GS1")).notes[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (text(E, P), "--columns"),
        (text(E * 2.886e-6, P * 2.886e-6, head="e p\n"), "1/km2; or .* 1/Msun2"),
        (text(E * 2.886e-6, P * 2.886e-6, head="# G=c=Msun=1\ne p\n"), "1/Msun2; or"),
        (
            text(N * 1.66e15, E * GRAMS / N / 1.66e15 - 1, P, head="rho[g/cm3] eps P[MeV/fm3]\n"),
            "pass it: --columns baryon_density,skip,pressure",
        ),
        (text(N, P, head="density pressure\n"), "--columns"),
        (text(P, E, head="energy_density pressure\n"), "--units"),
        (text(P * 1e7, E, head="pressure energy_density\n"), "--units"),
        (text(P, E, head="P[furlong] e\n"), "unknown unit"),
        (
            text(P, E, head="pressure energy_density\n").replace(f"{P[4]:.9e}", "nan"),
            "line 6: pressure",
        ),
        ("pressure,energy_density\n1,200\n", "row"),
        ("", "empty"),
    ],
)
def test_what_cannot_be_told_is_refused(content, words, tmp_path):
    (tmp_path / "t").write_text(content)
    with pytest.raises(eosinfer.InputError, match=words):
        eosinfer.load_eos(tmp_path / "t")


def test_the_curve_command(tmp_path):
    (tmp_path / "t").write_text(text(E, P))
    assert_one_line_error(cli("curve", tmp_path / "t", check=False), "--columns")
    flags = ["--columns", "energy_density,pressure", "--units", "MeV/fm3,MeV/fm3"]
    found = json.loads(
        cli("curve", tmp_path / "t", *flags, "--mass", 1.4, "--mass", 3, "--json").stdout
    )
    assert (found["branches"], found["stars"][1]["radius"]) == (1, None)
    assert [found["max_mass"], found["stars"][0]["radius"]] == pytest.approx(
        [2.0487, 11.727], abs=0.003
    )
    assert_one_line_error(cli("curve", "SLYY", check=False), "did you mean SLY")


# Mmax and R(1.4), as listed beside the files.
PUBLIC = {
    "arizona/sly.dat": (2.049, 11.73),
    "arizona/ap4.dat": (2.212, 11.42),
    "arizona/mpa1.dat": (2.461, 12.46),
    "arizona/ms1.dat": (2.768, 14.88),
    "arizona/bsk20.dat": (2.164, 11.74),
    "arizona/H4.dat": (2.031, 13.69),
    "arizona/sqm1.dat": (1.558, 8.86),
    "compose/DS_CMF8": (2.09, 13.30),
    "compose/DS_CMF8/eos.zip": (2.09, 13.30),
    "lorene/eos_sly4.d": (2.049, 11.73),
    "lorene/eos_akmalpr.d": (2.188, 11.34),
    "lorene/eos_bpal12.d": (1.454, 10.05),
    "rns/eosAPR": (2.192, 11.38),
    "rns/eosL": (2.661, 14.98),
    "rns/DD2_22-Jun-2018.rns": (2.419, 13.23),
    "lal/LALSimNeutronStarEOS_OOS_DD2FRG_2.dat.gz": (2.149, 13.22),
    "lal/LALSimNeutronStarEOS_PT03_MODEL1.dat.gz": (2.425, 13.63),
    "lal/LALSimNeutronStarEOS_RG_SLY4_BSK24.dat.gz": (2.051, 11.71),
    "csv/hsdd2.csv": (2.422, 13.23),
    "csv/sly.csv": (2.049, 11.73),
}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_tables(name, public_data):
    eos = eosinfer.load_eos(public_data / "eos" / name)
    stars, crusted = eosinfer.solve(eos), any("crust" in repair for repair in eos.repairs)
    assert stars.max_mass == pytest.approx(PUBLIC[name][0], abs=0.01)
    assert stars.radius(1.4) == pytest.approx(PUBLIC[name][1], abs=0.15 if crusted else 0.05)


@pytest.mark.parametrize(
    ("name", "masses"), [("DBHF_2010", (1.19, 1.13, 2.015)), ("SKI5_2006", (1.361, 1.353, 2.284))]
)
def test_public_twin_stars(name, masses, public_data):
    first, second = eosinfer.solve(
        eosinfer.load_eos(public_data / f"eos/twin_stars/{name}.csv")
    ).branches
    assert (first.max_mass, second.min_mass, second.max_mass) == pytest.approx(masses, abs=0.01)


def test_a_public_table_with_wrong_labels_needs_the_right_ones(public_data):
    path = public_data / "eos/csv/qmc700.csv"
    with pytest.raises(eosinfer.InputError, match="--columns"):
        eosinfer.load_eos(path)
    mended = eosinfer.load_eos(path, columns=["energy_density", "pressure", "baryon_density"])
    other = eosinfer.load_eos(public_data / "eos/arizona/qmc700.dat")
    assert eosinfer.solve(mended).radius(1.4) == pytest.approx(
        eosinfer.solve(other).radius(1.4), abs=0.002
    )


def test_rows_that_a_code_left_as_nan_are_named_once_the_columns_are_told(tmp_path):
    (tmp_path / "t").write_text(text(E, P) + "nan nan\n" * 2)
    with pytest.raises(eosinfer.InputError, match=f"line {len(P) + 1}: .* not a finite number"):
        eosinfer.load_eos(
            tmp_path / "t", columns=["energy_density", "pressure"], units=["MeV/fm3"] * 2
        )
