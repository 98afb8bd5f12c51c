#!/usr/bin/env bash
# usage: install-from-conda.sh NAME VARIABLE FOLDER PACKAGE...
# Makes FOLDER a conda environment with these packages of conda-forge, unless it is one already.
# NAME is what messages call them, and VARIABLE the one with which make takes another environment.
set -euo pipefail

name=$1 variable=$2 folder=$(realpath -m "$3")
shift 3
record=$folder/bunchtrain-packages.txt

if [[ -f $record && $(<"$record") == "$*" ]]; then
  exit 0
fi
if ! command -v micromamba >/dev/null; then
  echo "Without micromamba, $name cannot be installed." \
       "Install that, or give $variable=path to a conda environment with: $*"
  exit 0
fi
echo "Installing $* into $folder"
action=create
[[ -d $folder/conda-meta ]] && action=install
micromamba "$action" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
echo "$*" >"$record"
