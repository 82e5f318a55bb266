# The four NICER pulsars, as the 16, 50 and 84% points of their published posteriors. This is an
# approximation; today.yaml has the closer ones that are built in. Errors are
# [below, above]. The timing masses of J0740 and J0437 are already in these numbers.
label: NICER summaries (an approximation to the samples)
observations:
  # Vinciguerra et al. 2024, ST+PDT
  - {name: J0030+0451, type: gaussian, mass: 1.395, mass_error: [0.116, 0.128], radius: 11.71, radius_error: [0.83, 0.87], correlation: 0.88}
  # Salmi et al. 2024
  - {name: J0740+6620, type: gaussian, mass: 2.073, mass_error: [0.069, 0.067], radius: 12.50, radius_error: [0.88, 1.28], correlation: 0.26}
  # Choudhury et al. 2024
  - {name: J0437-4715, type: gaussian, mass: 1.418, mass_error: 0.036, radius: 11.36, radius_error: [0.62, 0.95], correlation: 0.25}
  # Mauviard et al. 2025
  - {name: J0614-3329, type: gaussian, mass: 1.445, mass_error: 0.063, radius: 10.29, radius_error: [0.86, 1.01], correlation: 0.38}
