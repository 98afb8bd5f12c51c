#!/usr/bin/env bash
# usage: install-lep-peers.sh FOLDER
# Installs the generator's peers, Pythia and Rivet, from conda-forge, with the compiler that suits them.
# Pythia reads LHEH5 through HighFive.
set -euo pipefail

if (($# != 1)); then
  echo "usage: install-lep-peers.sh FOLDER" >&2
  exit 2
fi
folder=$(realpath -m "$1")
packages=(pythia8=8.312 rivet=4.1.4 highfive=2.10 gxx)
record=$folder/bunchtrain-packages.txt

if [[ -f $record && $(<"$record") == "${packages[*]}" ]]; then
  exit 0
fi
if ! command -v micromamba >/dev/null; then
  echo "Pythia and Rivet are not installed, since micromamba is missing." \
       "Install that, or give LEP_PEERS=path to a conda environment with: ${packages[*]}"
  exit 0
fi
echo "Installing ${packages[*]} into $folder"
action=create
[[ -d $folder/conda-meta ]] && action=install
micromamba "$action" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${packages[@]}"
echo "${packages[*]}" >"$record"
