"""The typed settings, defined once for Python, the command line and the workflow."""
