# Every setting of the study. docs/configuration.md says how to override them, and
# docs/method.md why they are what they are.
# Units: Msun, km, MeV/fm³, and densities in ρ_sat = 2.7e14 g/cm³.

seeds:
  data: 2017  # the noise of the mock stars
  sampler: 1  # another value changes results within their Monte Carlo errors only

# A number, or auto: one fit per job in the paper's experiments of up to 64 fits, else 50.
# It changes no result.
fits_per_job: auto

# ---- The paper's study: snakemake all ----

paper_fit:
  model:
    densities: printed  # 1.4, 2.2, 3.3, 4.9, 7.4; or log-even; or any list
    crust: SLY  # the catalogue table under ρ_sat
    max_central_density: 12
    causality: local  # or secant
    free_saturation_pressure: false  # true ends the crust at 0.5 ρ_sat, and adds a segment
  prior:
    shape: uniform  # in P; or log-uniform; or flat-radius
    regularizer: 8  # λ of eq. 14, or off
    pressure_floors: [[1.4, 3.60], [2.2, 11.70]]  # density, least pressure
    min_max_mass: 1.97
    flat_radius_range: [10.5, 14.2]  # for the shape flat-radius
  likelihood:
    kind: profile  # eq. 10; or marginal
    population: flat  # of masses, for marginal; only own_fit may be `fitted`
    mass_range: [0.5, 3.2]  # of that population; null widens this where the data need it
    normalise_to_max_mass: false  # true is a flat population that ends at Mmax
  most_likely: posterior  # its density in the parameters; or likelihood, times the regularizer
  sampler:
    name: emcee  # or mixture
    walkers: 64
    autocorrelation_times: 50  # the least length of a chain
    effective_samples: 2000
    max_steps: 40000  # a fit that needs more fails
    optimiser_starts: 6

# Figure 1. The paper does not list its 49 EoS. This substitute is the whole catalogue but the
# three self-bound tables.
curvature:
  tables: [
    ALF1, ALF2, ALF3, ALF4, AP1, AP2, AP3, AP4, APR, APR4_EPP, BBB2, BGN1H1, BHF_BBB2, BPAL12,
    BSK19, BSK20, BSK21, ENG, FPS, GNH3, GS1, GS2, H1, H2, H3, H4, H5, H6, H7, HQC18, KDE0V,
    KDE0V1, MPA1, MS1, MS1B, MS1B_PP, MS1_PP, MS2, PAL6, PCL2, PS, QMC700, RS, SK255, SK272,
    SKA, SKB, SKI2, SKI3, SKI4, SKI5, SKI6, SKMP, SKOP, SLY, SLY2, SLY230A, SLY4, SLY9, WFF1,
    WFF2, WFF3
  ]

# Figure 6; Figures 2 to 4 show realization 0.
mock:
  truth: SLY  # a catalogue name, or the path of a table
  realizations: 32
  stars: 15
  mass_range: [1.2, 2.0]
  mass_error: 0.1
  radius_error: 0.5

# The rows of Figure 2, as changes to paper_fit. Figure 3 shows the first. null removes one.
priors:
  unregularized: {prior: {regularizer: off}}
  regularized: {}
  logarithmic: {prior: {shape: log-uniform}}

# Figure 5, with the stars of `mock`.
phase_transition:
  gammas: [1, 5]
  break_density: 1.755
  realizations: 16

# Figures 7 and 8. The truth at each radius is the most likely EoS for a vertical line there.
sweep:
  radii: [10, 10.5, 11, 11.5, 12, 12.5, 13, 13.5, 14, 14.4]
  shown_radii: [10, 12]  # Figure 7
  secant_radii: [9.6]  # beyond the reach of local causality
  stars: 5
  mass_range: [1.2, 1.8]
  mass_error: 0.1
  radius_error: 1.0
  line_mass_error: 0.01
  line_radius_error: 0.2
  averaged_masses: [1.2, 1.4, 1.6, 1.8]
  effective_samples: 16000  # a mode is noisier than a quantile; these fix it to 0.015 km
  three_polytropes:
    model: {densities: [1.85, 3.7, 7.4]}
    prior: {pressure_floors: [[1.85, 7.56]]}

# ---- snakemake sensitivity ----

# Readings of the paper, each a change to paper_fit. Add your own; null removes one.
sensitivity:
  log-even: {model: {densities: log-even}}
  secant: {model: {causality: secant}}
  lambda-2: {prior: {regularizer: 2}}
  lambda-4: {prior: {regularizer: 4}}
  lambda-off: {prior: {regularizer: off}}
  log-uniform: {prior: {shape: log-uniform}}

# The readings that the paper's text allows (its densities, and causality) decide the verdicts.
# They get this many times the realizations of `mock` and `phase_transition`.
realizations_factor: 16

# ---- snakemake radius_bias ----

# The sweep under each prior, without noise and with it.
radius_bias:
  priors: [uniform, log-uniform, flat-radius]
  radii: [10.6, 11, 11.5, 12, 12.5, 13, 13.5, 14]
  realizations: 24

# ---- The targets below use the defaults of `eosinfer fit` ----

# Changes to those defaults, with the keys of paper_fit.
own_fit: {}

# ---- snakemake calibration ----

calibration:
  injections: 160
  stars: 15
  # Masses come from the prior of the fitted population. For `profile` and the controls they are
  # flat over this range, which the fit then assumes.
  mass_range: [1.2, 1.95]
  mass_error: 0.1
  radius_error: 0.5
  likelihoods: [marginal, profile]
  controls: [understated-errors, dropped-jacobian]  # faults that the test must catch
  understatement: 0.2
  control_injections: 480
  # Injections for each other model: same, or a number; null removes one.
  models: {
    sound-speed: same, spectral: same, transition: same,
    metamodel: same, mean-field: same, gaussian-process: same, quark-star: same
  }
  significance: 0.01  # over all quantities together
  # A rank takes 99 draws. A fit that runs out of steps is extended fivefold, and counted.
  sampler: {walkers: 64, autocorrelation_times: 15, effective_samples: 900, max_steps: 5000}

# ---- snakemake robustness ----

robustness:
  # Those of the catalogue with Mmax ≥ 1.97. Each is fitted by own_fit and by paper_fit.
  tables: [
    ALF2, AP3, AP4, APR, APR4_EPP, BSK20, BSK21, ENG, H4, HQC18, MPA1, MS1, MS1B, MS1B_PP, MS1_PP,
    QMC700, RS, SK255, SK272, SKA, SKB, SKI2, SKI3, SKI4, SKI5, SKI6, SKMP, SKOP, SLY, SLY2,
    SLY230A, SLY4, SLY9, SQM3, WFF1, WFF2
  ]
  designs:  # null removes one
    weak: {stars: 5, mass_range: [1.2, 1.8], mass_error: 0.1, radius_error: 1.0}
    sharp: {stars: 15, mass_range: [1.2, 1.95], mass_error: 0.1, radius_error: 0.25}
  realizations: 2  # with noise, beside one without
  # EoS from the prior, with masses from each of these. The population is fitted, or taken as flat.
  populations: [bimodal, flat, narrow, skewed]
  stars: [15, 150]
  mass_error: 0.1
  radius_error: 0.5
  injections: 40
  sampler: {autocorrelation_times: 15, effective_samples: 900, max_steps: 5000}

# ---- snakemake forecast ----

# Every combination is fitted.
forecast:
  truths: [SLY, MPA1]
  stars: [5, 15, 50, 150]
  radius_errors: [0.1, 0.25, 0.5]
  mass_errors: [0.1]
  mass_ranges: [[1.2, 2.0]]
  inertia_errors: [null, 0.1]  # relative, at 1.338 Msun; null for none
  realizations: 16
  sampler: {autocorrelation_times: 15, effective_samples: 900}  # a width to 3%, in each fit

# Part of `forecast`, and a target of its own: the loud mergers of a next-generation detector.
# The errors are at a signal-to-noise ratio of 100, the least. They are round assumptions, for Λ̃ and
# q a third of GW170817's, which had 32. Louder mergers are rarer, and their errors smaller.
merger_forecast:
  truths: [SLY, MPA1]
  mergers: [10, 30, 100, 300]
  mass_range: [1.1, 1.8]  # flat, for each star
  lambda_tilde_error: 70
  mass_ratio_error: 0.05
  chirp_mass_error: 0.01  # from the redshift
  realizations: 4

# ---- snakemake observed ----

# Each data set: an observations file (docs/your-data.md), and optionally `fit`, with changes
# to own_fit. null removes one.
observed:
  nicer:
    file: examples/nicer_summaries.yaml
  today:
    file: examples/today.yaml

# ---- snakemake models ----

models:
  names: [
    polytropes, sound-speed, spectral, transition, metamodel, mean-field, gaussian-process, quark-star
  ]
  data_set: today  # quark-star is fitted without what is about nucleons
  realizations: 8  # of each mock, for the Bayes factor of five polytropes over three

# ---- snakemake reproductions ----

# Published analyses, each with its own prior. workflow/study/published.py defines the cases.
reproductions:
  file: examples/rutherford2024.py
  cases: [
    rutherford-pp, pp-with-J0614, pp-with-spin, pp-our-masses, rutherford-cs, cs-with-J0614,
    ligo-virgo-2018
  ]
