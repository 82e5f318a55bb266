"""The paper's experiments and ours, the claims, and the comparison of results."""
