#!/usr/bin/env bash
# usage: install-geant4.sh FOLDER
# Installs the transport's peer, Geant4, and its data from conda-forge.
exec "$(dirname "$0")/install-from-conda.sh" Geant4 GEANT4 "${1:?usage: install-geant4.sh FOLDER}" geant4=11.4.1
