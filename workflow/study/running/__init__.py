"""What the Snakefile calls. No job imports this, and no result depends on it."""
