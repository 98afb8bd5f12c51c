#!/usr/bin/env bash
# usage: build-sanitized-tbb.sh thread|address PREFIX
# Builds oneTBB with a sanitizer and installs it in PREFIX. The system's library will not do: TSan cannot see
# its synchronisation, and neither sanitizer can follow a suspended task from one stack to another. Built with
# a sanitizer, oneTBB gives each suspended task a thread instead.
# The source is the distribution's source package, or the folder that TBB_SOURCE names.
set -euo pipefail

sanitizer=$1
prefix=$(realpath -m "$2")
[[ -f $prefix/done ]] && exit 0
work=$prefix/work
rm -rf "$work"
mkdir -p "$work"

# Uses lists of its own, so it needs no root and leaves apt's configuration alone.
fetch_source_package() {
  if ! command -v apt-get >/dev/null; then
    echo "Set TBB_SOURCE to a folder with the source of oneTBB 2021.8 or later." >&2
    exit 1
  fi
  mkdir -p "$work"/{lists/partial,cache,none,source}
  # shellcheck disable=SC2016  # apt expands these
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
    grep -E " $(. /etc/os-release && echo "$VERSION_CODENAME")(-updates|-security)? (main|universe)$" |
    grep -E 'debian|ubuntu' | sort -u >"$work/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
                 -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  apt-get "${options[@]}" update || true
  (cd "$work" && apt-get "${options[@]}" source --download-only onetbb)
  tar -xf "$work"/onetbb_*.orig.tar.* -C "$work/source" --strip-components=1
}

[[ -n ${TBB_SOURCE:-} ]] || fetch_source_package
cmake -S "${TBB_SOURCE:-$work/source}" -B "$work/build" -G Ninja --log-level=WARNING -Wno-dev \
  -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_CXX_FLAGS_RELWITHDEBINFO="-O1 -g1 -DNDEBUG -w" \
  -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DTBB_SANITIZE="$sanitizer" \
  -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBB_ENABLE_IPO=OFF -DTBBMALLOC_BUILD=OFF \
  -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
cmake --build "$work/build"
cmake --install "$work/build" >/dev/null
rm -rf "$work"
touch "$prefix/done"
