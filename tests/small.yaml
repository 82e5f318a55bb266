# The real workflow, small enough for a test.
# emcee takes a second to import in each job, so only the variant `mine` uses it.
paper_fit: {sampler: {name: mixture, autocorrelation_times: 10, effective_samples: 800, optimiser_starts: 3}}
own_fit:
  likelihood: {population: flat}  # three times as fast; `robustness` fits one all the same
  sampler: {autocorrelation_times: 10, effective_samples: 800, optimiser_starts: 3}
curvature: {tables: [SLY, AP4, MPA1, H4]}
mock: {realizations: 3}
priors: {logarithmic: null}
phase_transition: {realizations: 1}
sweep: {radii: [10, 12], secant_radii: [], effective_samples: 800}
sensitivity: {log-even: null, secant: null, lambda-2: null, lambda-4: null, lambda-off: null, log-uniform: null,
  mine: {model: {densities: log-even, causality: secant}, prior: {regularizer: off}, likelihood: {kind: marginal},
    sampler: {name: emcee}}}
realizations_factor: 2
calibration: {injections: 6, control_injections: 3, likelihoods: [marginal], controls: [dropped-jacobian],
  models: {spectral: 1, sound-speed: null, transition: null, metamodel: null, mean-field: null,
    gaussian-process: null, quark-star: null}}
robustness: {tables: [MS1], designs: {sharp: null}, realizations: 1, populations: [bimodal], stars: [5], injections: 1}
radius_bias: {priors: [flat-radius], radii: [12], realizations: 2}
forecast: {truths: [SLY], stars: [3], radius_errors: [0.5, 1], inertia_errors: [0.1], realizations: 2}
merger_forecast: {truths: [SLY], mergers: [3], realizations: 1}
reproductions: {cases: [rutherford-pp]}
observed: {today: null}
models: {names: [polytropes, sound-speed], data_set: nicer, realizations: 1}
