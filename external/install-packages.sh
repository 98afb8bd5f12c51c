#!/usr/bin/env bash
# usage: install-packages.sh GROUP...    groups: build, test, python, mpi, clang, qemu, fuzz, lint
# On Debian and Ubuntu, installs the packages that are missing. Elsewhere, names what is needed.
set -euo pipefail

packages=() programs=() needs=()
for group in "$@"; do
  case $group in
    build)
      packages+=(g++ cmake ninja-build ccache libtbb-dev nlohmann-json3-dev libboost-program-options-dev
                 libhwy-dev libhdf5-dev libxxhash-dev zlib1g-dev libexpat1-dev)
      programs+=(c++ cmake ninja)
      needs+=("g++ 12, CMake 3.22 and Ninja" "oneTBB 2021, nlohmann/json 3.10, Boost.Program_options 1.74"
              "Highway 1.0, HDF5 1.10, xxHash 0.8, zlib 1.2 and Expat 2.4") ;;
    test)
      packages+=(libgtest-dev libgmock-dev binutils xz-utils)
      programs+=(objdump)
      needs+=("GoogleTest with GoogleMock, and binutils") ;;
    python)
      packages+=(python3-venv python3-dev)
      programs+=(python3)
      needs+=("Python 3.11 with venv and its headers") ;;
    mpi)
      packages+=(openmpi-bin)
      needs+=("Open MPI 4") ;;
    clang)
      if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        packages+=(clang-22)
      else
        packages+=(clang)
      fi
      needs+=("Clang 22") ;;
    qemu)
      packages+=(qemu-user)
      needs+=("QEMU 7 for user mode") ;;
    fuzz)
      # Debian 12's usual Clang 14 lacks parts of C++20.
      if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        packages+=(clang-22 libclang-rt-22-dev llvm)
      else
        packages+=(clang libclang-rt-dev llvm)
      fi
      programs+=(clang++)
      needs+=("Clang 16 with libFuzzer, the sanitizers' libraries and llvm-symbolizer") ;;
    lint)
      # CI's versions, where the release has them. clang-tidy 22 skips system headers and is much faster.
      if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        packages+=(clang-format-14 clang-tidy-22)
      else
        packages+=(clang-format clang-tidy)
      fi
      needs+=("clang-format 14 and clang-tidy 22") ;;
    *) echo "install-packages.sh: unknown group '$group'" >&2; exit 2 ;;
  esac
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu, so nothing is installed for you. Needed, in these versions or later:" >&2
  printf '  %s\n' "${needs[@]}" >&2
  for program in "${programs[@]}"; do
    command -v "$program" >/dev/null || { echo "$program is missing." >&2; exit 1; }
  done
  exit 0  # CMake names any library that it cannot find
fi

missing=()
for package in "${packages[@]}"; do
  if [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo "${as_root[@]}")
fi
echo "Installing ${missing[*]}"
# One unreachable repository should not stop an install from the others.
"${as_root[@]}" apt-get update -qq || true
"${as_root[@]}" apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}"
