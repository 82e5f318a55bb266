#!/bin/sh
# Renew the pins in envs/ from pyproject.toml. Needs uv.
set -eu
cd "$(dirname "$0")/.."
pin() { uv pip compile --quiet --universal --no-header --no-annotate --python-version "$(cat .python-version)" "$@"; }
pin --upgrade pyproject.toml --output-file envs/requirements.txt
pin --upgrade pyproject.toml --group dev --constraint envs/requirements.txt --output-file envs/requirements-dev.txt
