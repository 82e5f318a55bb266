"""Measurements, real or mock, their readers, and the likelihood of each kind."""
