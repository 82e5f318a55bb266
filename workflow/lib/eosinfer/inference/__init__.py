"""Priors, posterior, sampling, convergence, the most likely EoS and credible regions."""
