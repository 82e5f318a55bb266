"""The public names, which join the layers."""
