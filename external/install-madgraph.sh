#!/usr/bin/env bash
# usage: install-madgraph.sh FOLDER
# Installs the hard process's peer, MadGraph, from conda-forge, with LHAPDF and the compilers that suit it.
set -euo pipefail

if (($# != 1)); then
  echo "usage: install-madgraph.sh FOLDER" >&2
  exit 2
fi
folder=$(realpath -m "$1")
madgraph=mg5amcnlo=3.5.7
tree_level_needs=(python=3.11 six numpy lhapdf gfortran gxx)
record=$folder/bunchtrain-packages.txt

if [[ -f $record && $(<"$record") == "$madgraph ${tree_level_needs[*]}" ]]; then
  exit 0
fi
if ! command -v micromamba >/dev/null; then
  echo "MadGraph is not installed, since micromamba is missing." \
       "Install that, or give MADGRAPH=path to a conda environment with: $madgraph ${tree_level_needs[*]}"
  exit 0
fi
echo "Installing $madgraph into $folder"
channel=(--override-channels --channel conda-forge)
action=create
[[ -d $folder/conda-meta ]] && action=install
micromamba "$action" --yes --quiet --prefix "$folder" "${channel[@]}" "${tree_level_needs[@]}"
# Installing the package's file leaves out its other dependencies, which serve loops, showers and plots.
package=$(micromamba search --json "${channel[@]}" "$madgraph=py311*" |
  "$folder/bin/python" -c 'import json, sys; print(json.load(sys.stdin)["result"]["pkgs"][0]["url"])')
micromamba install --yes --quiet --prefix "$folder" "$package"
echo "$madgraph ${tree_level_needs[*]}" >"$record"
