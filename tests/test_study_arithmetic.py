"""Claims, forecasts and biases, from made-up fits whose answers can be worked out by hand."""

import math

import numpy as np
import pytest
import yaml

from eosinfer.storage import Value
from helpers import ROOT
from study.mocks.designs import RANKED
from study.settings import read_config
from study.tables.claim_tables import claims_page, readable_row
from study.tables.claims import assess_claims
from study.tables.fits import Fits
from study.tables.forecast import expected_errors
from study.tables.measures import Recovery, sweeps
from study.tables.radius_bias import bias_at


def fits_of(series):
    """From {series: {item: {key: value}}}. Each value has a Monte Carlo error of 0.01."""
    fits = Fits([])
    for name, items in series.items():
        summaries = (
            {key: Value(key, x, 0.01) for key, x in each.items()} for each in items.values()
        )
        fits[name] = {item: {"summary": each} for item, each in zip(items, summaries, strict=True)}
    return fits


def realization(number):
    """Of 100. P1 is a quarter low in every fifth, P2 is number/2 per cent high, P3 10% high."""
    ratios = {"P1": 0.75 if number % 5 == 0 else 1.01, "P2": 1.001 + number / 200, "P3": 1.1}
    values = {f"{name}.most_likely": 40 * ratio for name, ratio in ratios.items()}
    links = {"P1.P2": -0.2, "P1.P3": -0.4 * (number < 7), "P2.P3": -0.1 - number / 99}
    values |= {f"correlation.{pair}": link for pair, link in links.items()}
    return values | {f"{name}.true": 40 for name in ratios} | {"P4.true": math.nan}


def sweep(offsets, most_likely=0.0):
    return {
        f"{radius}km": {
            "mean_radius.true": radius - 0.1,
            "mean_radius.marginal": radius - 0.1 + offset,
            "mean_radius.most_likely": radius - 0.1 + most_likely,
            "least_offset": offset - 0.2,
        }
        for radius, offset in offsets.items()
    }


def claims_with(most_likely):
    fits = fits_of(
        {
            "r/mock": {str(number): realization(number) for number in range(100)},
            "r/sweep_five": sweep({10: 0.9, 12: 0.4, 14: -0.6}),
            "r/sweep_three": sweep({10: 1.1, 12: 0.1, 14: -0.15}, most_likely),
            "r/sweep_five_secant": sweep({9.6: 0.2}),
            "r/sweep_log_uniform": sweep({12: -0.3}),
        }
    )
    found, curvatures = Recovery.of(fits, "r/mock"), np.tile(np.linspace(0, 4, 101), (5, 1))
    return {x.key: x for x in assess_claims(curvatures, 8, found, found, sweeps(fits, "r"))}


CLAIMS = claims_with(most_likely=-0.5)
YES, NO, OPEN = "reproduced", "not reproduced", "inconclusive"


@pytest.mark.parametrize(
    ("key", "value", "verdict"),
    [
        ("curvature_95", 3.8, NO),
        ("penalty_95", 1 - math.exp(-(3.8**2) / 128), NO),
        ("penalty_most", 1 - math.exp(-1 / 8), NO),
        ("one_all_30", 0.60, YES),
        ("one_upper_7", 0.0, NO),
        ("adjacent_correlation", 0.40, YES),
        ("distant_correlation", 0.93, YES),
        ("P2_within_15", 0.30, NO),
        ("P2_typical", 0.2485, NO),
        ("P1_within_20", 0.80, YES),
        ("P3_within_20", 1.0, YES),
        ("all_within_0.3dex", 1.0, YES),
        ("transition_all_30", 0.75, YES),
        ("transition_P2_11", 0.22, YES),
        ("bias_largest", 1.1, YES),
        ("bias_10km", 0.7, YES),
        ("bias_12km", 0.4, YES),
        ("bias_9.6km_five", 0.2, NO),
        ("bias_9.6km_three", math.nan, OPEN),
        ("bias_small_radii", 0.3, YES),
        ("bias_three_large", 0.15, YES),
        ("bias_log_uniform", -0.3, YES),
        ("most_likely_unbiased", 0.5, NO),
    ],
)
def test_each_claim(key, value, verdict):
    assert (CLAIMS[key].ours.value, CLAIMS[key].verdict) == (
        pytest.approx(value, nan_ok=True),
        verdict,
    )


def test_a_verdict_that_changes_gives_both_readings():
    other = claims_with(most_likely=0.1)
    rows = [readable_row({"local": CLAIMS[key], "secant": other[key]}) for key in CLAIMS]
    assert [row["Ours (95% interval)"] for row in rows if "depends" in row["Verdict"]] == [
        "local: 0.50 km (0.48 to 0.52), not reproduced; secant: 0.10 km (0.08 to 0.12), reproduced"
    ]
    page = claims_page(rows, "", "MPA1")
    assert "1 depending on the reading" in page
    assert "sly" not in page.lower()


def test_another_regularizer_is_not_a_reading_of_the_text():
    study = read_config(yaml.safe_load((ROOT / "config.yaml").read_text("utf-8")))
    allowed = [name for name, (_, fit) in study.readings().items() if study.text_allows(fit)]
    assert allowed == ["default", "log-even", "secant"]


def test_a_forecast_is_the_median_half_width():
    items = {
        str(width): {
            f"{column}.q{percent}": 20 + side * width
            for column in RANKED.values()
            for percent, side in ((16, -1), (50, 0), (84, 3))
        }
        for width in (1, 2, 7)
    }
    found = {each.key: each for each in expected_errors(fits_of({"f": items}), "f")}
    assert (found["P2"].value, found["P2"].unit) == (pytest.approx(20), "%")
    assert (found["radius_1.4"].value, found["radius_1.4"].unit) == (pytest.approx(4), "km")


def test_bias_scatter_and_coverage():
    places = {"most_likely": 0, "marginal": 0.1, "q50": 0, "q16": -1, "q84": 1, "q05": -2, "q95": 2}
    items = {
        item: {f"mean_radius.{key}": 12 + offset + place for key, place in places.items()}
        | {"mean_radius.true": 12}
        for item, offset in {"12km": 0.3, "12km-0": -0.5, "12km-1": 1.5}.items()
    }
    row, _ = bias_at(fits_of({"radius_bias/flat": items}), "flat", 12, 2)
    expected = {"marginal_bias": 0.4, "marginal_dithered_bias": 0.6, "marginal_scatter": 1}
    expected |= {"most_likely_rms": 1.25**0.5, "coverage_68": 0.5, "coverage_90": 1}
    assert {key: row[key] for key in expected} == pytest.approx(expected)
