#!/usr/bin/env bash
# usage: install-dd4hep.sh FOLDER
# Installs DD4hep, with its ROOT and Geant4 11.1, from conda-forge.
exec "$(dirname "$0")/install-from-conda.sh" DD4hep DD4HEP "${1:?usage: install-dd4hep.sh FOLDER}" dd4hep=1.34
