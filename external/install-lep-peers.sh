#!/usr/bin/env bash
# usage: install-lep-peers.sh FOLDER
# Installs the generator's peers, Pythia and Rivet, from conda-forge, with the compiler that suits them.
# Pythia reads LHEH5 through HighFive.
exec "$(dirname "$0")/install-from-conda.sh" "Pythia and Rivet" LEP_PEERS \
  "${1:?usage: install-lep-peers.sh FOLDER}" pythia8=8.312 rivet=4.1.4 highfive=2.10 gxx
