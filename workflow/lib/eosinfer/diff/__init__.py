"""The comparison of two sets of results. It needs neither numpy nor a checkout."""
