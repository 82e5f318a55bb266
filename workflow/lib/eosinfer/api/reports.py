"""A fit in words and tables: for the prompt, the command line and its page."""

import base64
import math
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from eosinfer.display import Sheet, number
from eosinfer.inference.comparison import data_named
from eosinfer.inference.result import FitResult
from eosinfer.observations.stored import observations_of
from eosinfer.quantities import COMMON_COLUMNS, title_of

PAGE_FILE = "fit.html"
_MOST_NAMED = 20
_OF_CURVES = r"(hadronic_)?P(\d+|_sat)|(gamma|mode_|cs2_)\d+|cs2_sat|population_\w+|log_posterior"
_CAPTIONS = {
    "mass_radius": "The radius at each mass, among the EoS that reach it. Sources are at 68%.",
    "pressure": "The pressure at each rest-mass density.",
    "sound_speed": "The squared sound speed at each rest-mass density.",
    "tidal": "The tidal deformability at each mass. A merger is drawn at its Λ̃.",
    "population": "The fitted distribution of masses.",
    "corner": "The parameters that the data change most.",
}


def among(values: np.ndarray) -> str:
    """Which draws a column's interval is of, if some lack it."""
    share = 1 - np.isnan(values).mean()
    return f"the {100 * share:.2g}% of draws that have a value" * bool(0 < share < 0.995)


def shares_reaching(titles: list[str], table: np.ndarray) -> list[str]:
    """Notes on the columns of table[draw, title]."""
    groups: dict[str, list[str]] = {}
    for title, values in zip(titles, table.T, strict=True):
        groups.setdefault(among(values), []).append(title)
    return [f"{', '.join(own)}: among {draws}." for draws, own in groups.items() if draws]


def _reported(result: FitResult) -> list[str]:
    """The common columns, and those of the model and likelihoods that mean something alone."""
    own = (x for x in result.quantities(result.samples) if not re.fullmatch(_OF_CURVES, x))
    named = [x for x in own if x not in COMMON_COLUMNS][:_MOST_NAMED]
    return [*(x for x in COMMON_COLUMNS if x in result.samples), *named]


def _notes(result: FitResult) -> list[str]:
    summary, chain = {row.key: row.value for row in result.summary()}, result.convergence
    own = _reported(result)
    lines = shares_reaching([*map(title_of, own)], result.columns(own))
    if result.has_twins:
        lines.append(
            f"Twin stars have probability {result.twin_probability:.2g}. A mass's values are the "
            "less dense star's, and may have a peak for each branch."
        )
    lines += [
        f"Converged: {chain.effective_samples:.0f} effective samples, "
        f"{chain.autocorrelation_times:.0f} autocorrelation times of "
        f"{chain.autocorrelation_time:.1f} steps, {chain.walkers} walkers, none stuck.",
    ]
    if "population_max_mass" in result.samples:
        ends = (number(summary[f"population_max_mass.q{x}"]) for x in ("05", "95"))
        lines.append("The fitted population of masses ends at {} to {} Msun (90%).".format(*ends))
    if (check := summary.get("predictive_probability")) is not None:
        lines.append(f"A repeat of the data would fit worse with probability {check:.2g}.")
    for name, chance, _ in result.neutron_stars[:_MOST_NAMED]:
        lines.append(f"{name} is a neutron star with probability {chance:.2g}.")
    if result.eos_set:
        size, count = result.eos_set["size"], len(result.eos_set["names"])
        lines.append(f"The effective size of the set is {size:,.0f}, of {count:,} EoS.")
    if result.evidence:
        lines.append(f"ln Z = {result.evidence[0]:.2f} ± {max(result.evidence[1], 0.01):.2f}")
    return lines


def fit_sheet(result: FitResult) -> Sheet:
    summary, rows = {row.key: row.value for row in result.summary()}, []
    for column in _reported(result):
        keys = ("q05", "q16", "q50", "q84", "q95", "prior_q05", "prior_q95", "most_likely")
        at = {key: number(summary[f"{column}.{key}"]) for key in keys}
        spans = (f"{at[low]} to {at[high]}" for low, high in (keys[1:4:2], keys[0:5:4], keys[5:7]))
        rows.append(
            [title_of(column), result.unit_of(column), at["q50"], *spans, at["most_likely"]]
        )
    title = (
        f"{result.settings.model.name}, fitted to {result.drawing['label'] or data_named(result)}"
    )
    headers = ["", "unit", "median", "68%", "90%", "prior 90%", "most likely"]
    return Sheet(title, headers, rows, _notes(result))


def _observations_sheet(result: FitResult) -> Sheet:
    """With each one's check in place of its source. Of many, those that fit worst come first."""
    sheet, keys = observations_of(result.data).sheet(), ("chi_squared", "freedom", "probability")
    checks = np.transpose([result.checks.get(x, [math.nan] * len(sheet.rows)) for x in keys])
    rows = [
        [*row[:-1], *(number(x, 2) for x in own)]
        for row, own in zip(sheet.rows, checks, strict=True)
    ]
    if sheet.shortened() is not sheet:
        rows = [rows[index] for index in np.argsort(checks[:, -1])]
    return Sheet("", [*sheet.headers[:-1], "χ²", "freedom", "probability"], rows).shortened()


def page(result: FitResult, plots: Mapping[str, bytes]) -> str:
    """HTML that needs no other file."""
    import jinja2

    template = jinja2.Template(
        Path(__file__).with_name("page.html").read_text("utf-8"), autoescape=True
    )
    drawn = (kind for kind in _CAPTIONS if f"{kind}.png" in plots)
    sheet = fit_sheet(result)
    return template.render(
        title=sheet.title,
        results=sheet._replace(title="").html(),
        warnings=result.warnings(),
        checks=_observations_sheet(result).html(),
        figures=[(x, _CAPTIONS[x], base64.b64encode(plots[f"{x}.png"]).decode()) for x in drawn],
        citations=result.citations,
        **result.resolved_settings(),
    )
