# Every target installs what it lacks, builds, and runs. See docs/building.md.

BUILD ?= build
JOBS ?= $(shell nproc)
PREFIX ?= $(HOME)/.local
OUT ?= out/demo
# Instruction sets (native, all, or one name), and any further arguments for CMake.
LEVELS ?= native
CMAKE_ARGS ?=
# For the benchmarks: mkFit's program, an event file, the script that scores tracks, and further options.
MKFIT ?=
EVENTS ?= $(wildcard ../shared/reference/tracking/toy_dense.bin)
SCORE ?= $(wildcard $(dir $(EVENTS))score.py)
# The same for CMS's layers.
CMS_MKFIT ?=
CMS_EVENTS ?= $(wildcard $(dir $(EVENTS))cms_like.bin)
# For the generator's: a conda environment with Pythia and Rivet, and LEP's data. Empty leaves either out.
LEP_PEERS ?= $(OWN_LEP_PEERS)
LEP_REFERENCE ?= $(wildcard ../shared/reference/lep)
# For the hard process's: a conda environment with MadGraph, and its points and parton densities.
MADGRAPH ?= $(OWN_MADGRAPH)
ME_REFERENCE ?= $(wildcard ../shared/reference/me)
# For the parton densities': a conda environment with LHAPDF. MadGraph's has it.
LHAPDF ?= $(MADGRAPH)
# For the geometry's and the transport's: a conda environment with Geant4, and its showers and detectors.
GEANT4 ?= $(OWN_GEANT4)
EM_REFERENCE ?= $(wildcard ../shared/reference/em)
# For the DD4hep plugin's tests: a conda environment with DD4hep.
DD4HEP ?= $(OWN_DD4HEP)
BENCH_ARGS ?=
# CPU seconds for each fuzzer, and their names; all if empty.
FUZZ_SECONDS ?= 600
FUZZERS ?=

MAKEFLAGS += --no-print-directory
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
# A sanitizer's report must end the process, and with a status that no test expects.
# Up to GCC 13, the leak check now and then misreads a loaded library's thread-local storage, and crashes.
export ASAN_OPTIONS ?= exitcode=66:intercept_tls_get_addr=0
export UBSAN_OPTIONS ?= exitcode=66:print_stacktrace=1
export TSAN_OPTIONS ?= exitcode=66:halt_on_error=1
PYTHON := .venv/bin/python
VENV := .venv/requirements.txt
INSTALL_PACKAGES := @external/install-packages.sh
OWN_LEP_PEERS := $(BUILD)-lep-peers
OWN_MADGRAPH := $(BUILD)-madgraph
OWN_GEANT4 := $(BUILD)-geant4
OWN_DD4HEP := $(BUILD)-dd4hep
CXX_FOLDERS := Core Experiment Bridge Modules standalone examples tests

# $(call configure,preset,folder,arguments)
configure = cmake --preset $(1) -B $(2) -DBT_LEVELS='$(LEVELS)' $(3) $(CMAKE_ARGS) --log-level=WARNING >/dev/null
# $(call run_ctest,folder,arguments)
run_ctest = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --no-tests=error --timeout 900 $(2)
# $(call sanitized_tbb,folder)
sanitized_tbb = -DTBB_DIR=$(abspath $(1))/tbb/lib/cmake/TBB

.NOTPARALLEL:
.PHONY: program demo install test test-full test-asan test-tsan test-levels test-core-only test-clusters test-peer \
        test-limits test-faults test-clang test-wheel test-geant4 test-dd4hep fuzz wheel gpu-check bench tune \
        lep-peers madgraph geant4 lint reference configure-tests

program:
	$(INSTALL_PACKAGES) build
	$(call configure,release,$(BUILD),-DBT_TESTS=OFF -DBT_CUDA=auto)
	cmake --build $(BUILD)

# The environment comes first, since the Python package is built for its interpreter.
demo: $(VENV) program
	$(BUILD)/bin/bunchtrain run configs/full_chain.json --overlay display.json --out $(OUT)
	$(BUILD)/bin/bunchtrain report $(OUT)

# An installed tree may serve other machines, so it carries every instruction set, and CUDA if nvcc is here.
install:
	$(INSTALL_PACKAGES) build
	$(call configure,release,$(BUILD)-install,-DBT_TESTS=OFF -DBT_CUDA=nvcc -DBT_LEVELS=all)
	cmake --build $(BUILD)-install
	cmake --install $(BUILD)-install --prefix '$(patsubst ~/%,$(HOME)/%,$(PREFIX))'

wheel: $(VENV)
	$(INSTALL_PACKAGES) build
	CMAKE_ARGS='$(CMAKE_ARGS)' $(PYTHON) -m pip wheel --no-deps --wheel-dir dist .

configure-tests: $(VENV)
	$(INSTALL_PACKAGES) build test
	$(call configure,release,$(BUILD),-DBT_TESTS=ON -DBT_CUDA=nvcc)

test: configure-tests
	cmake --build $(BUILD)
	$(call run_ctest,$(BUILD))
	$(PYTHON) -m pytest --build=$(BUILD)

test-full: test test-limits test-faults test-clusters test-levels test-clang test-wheel test-core-only \
           test-asan test-tsan test-geant4 test-peer

test-faults: configure-tests
	cmake --build $(BUILD) --target bunchtrain file_faults
	$(PYTHON) -m pytest --build=$(BUILD) -m sweep tests/standalone/test_faults.py

# Every instruction set with Clang, whose results must be those of the usual build.
test-clang: configure-tests
	$(INSTALL_PACKAGES) clang qemu
	cmake --build $(BUILD) --target bunchtrain
	$(call configure,release,$(BUILD)-clang,-DBT_TESTS=ON -DBT_CUDA=OFF -DBT_LEVELS=all -DBT_WERROR=ON \
	  -DBT_PYTHON=OFF -DCMAKE_CXX_COMPILER=$$(command -v clang++-22 || echo clang++))
	cmake --build $(BUILD)-clang
	$(call run_ctest,$(BUILD)-clang)
	$(PYTHON) -m pytest --build=$(BUILD)-clang --other-build=$(BUILD) -m portable tests/layout tests/standalone

# Every instruction set, in a build without CUDA.
test-levels: $(VENV)
	$(INSTALL_PACKAGES) build test qemu
	$(call configure,release,$(BUILD)-levels,-DBT_TESTS=ON -DBT_CUDA=OFF -DBT_LEVELS=all)
	cmake --build $(BUILD)-levels
	$(call run_ctest,$(BUILD)-levels)
	$(PYTHON) -m pytest --build=$(BUILD)-levels -m 'backends or portable'

# Each way to install the Python package, in a new environment. It needs PyPI.
test-wheel: configure-tests
	cmake --build $(BUILD)
	CMAKE_ARGS='$(CMAKE_ARGS)' $(PYTHON) -m pytest --build=$(BUILD) -m wheel tests/install

test-limits: configure-tests
	cmake --build $(BUILD)
	$(PYTHON) -m pytest --build=$(BUILD) -m large

test-clusters: configure-tests
	$(INSTALL_PACKAGES) mpi
	cmake --build $(BUILD)
	$(PYTHON) -m pytest --build=$(BUILD) -m clusters

# What gpu-check builds, less CUDA: Core/ alone, without Highway.
test-core-only:
	$(INSTALL_PACKAGES) build
	$(call configure,release,$(BUILD)-core,-DBT_CORE_ONLY=ON -DBT_CUDA=OFF -DBT_HIGHWAY_INCLUDE_DIR=OFF)
	cmake --build $(BUILD)-core --target gpu-check
	$(BUILD)-core/bin/gpu-check --gpu-optional

test-asan: $(VENV)
	$(INSTALL_PACKAGES) build test
	external/build-sanitized-tbb.sh address $(BUILD)-asan/tbb
	$(call configure,asan,$(BUILD)-asan,$(call sanitized_tbb,$(BUILD)-asan))
	cmake --build $(BUILD)-asan
	$(call run_ctest,$(BUILD)-asan)
	$(PYTHON) -m pytest --build=$(BUILD)-asan tests/standalone

# Only what runs on several threads: the program, and the tests of the scheduler, queues and memory pools.
test-tsan: $(VENV)
	$(INSTALL_PACKAGES) build test
	external/build-sanitized-tbb.sh thread $(BUILD)-tsan/tbb
	$(call configure,tsan,$(BUILD)-tsan,$(call sanitized_tbb,$(BUILD)-tsan))
	cmake --build $(BUILD)-tsan --target bunchtrain test_framework test_compute test_offload
	$(call run_ctest,$(BUILD)-tsan,-R '^test_(framework|compute|offload)$$')
	$(PYTHON) -m pytest --build=$(BUILD)-tsan -m threads --ignore=tests/python

fuzz: $(VENV)
	$(INSTALL_PACKAGES) build fuzz
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r external/requirements-fuzz.txt
	$(call configure,fuzz,$(BUILD)-fuzz,-DBT_LEVELS=baseline \
	  -DCMAKE_CXX_COMPILER=$$(command -v clang++-22 || echo clang++))
	cmake --build $(BUILD)-fuzz --target $(or $(addprefix fuzz_,$(filter-out yoda,$(FUZZERS))),fuzzers)
	$(PYTHON) tests/fuzz/run.py --build $(BUILD)-fuzz --seconds $(FUZZ_SECONDS) --jobs $(JOBS) $(FUZZERS)

# The offload, against a real Geant4. Its code is linted here too, since `make lint` has no Geant4.
test-geant4: $(VENV) geant4
	$(INSTALL_PACKAGES) build test lint
	$(call configure,release,$(BUILD)-offload,-DBT_TESTS=ON -DBT_CUDA=OFF -DGeant4_ROOT='$(abspath $(GEANT4))')
	cmake --build $(BUILD)-offload
	$(call run_ctest,$(BUILD)-offload,-R '^test_(geant4|offload)$$')
	$(PYTHON) -m pytest --build=$(BUILD)-offload tests/Bridge/Geant4
	$(PYTHON) .ci/clang_tidy.py --build $(BUILD)-offload --jobs $(JOBS) \
	  Bridge/Geant4 tests/Bridge/Geant4 examples/geant4 standalone/benchmarks/offload

# The plugin under ddsim, and the offload's tests with the older Geant4 that DD4hep brings.
test-dd4hep: $(VENV)
ifeq ($(DD4HEP),$(OWN_DD4HEP))
	@external/install-dd4hep.sh $(DD4HEP)
endif
	$(INSTALL_PACKAGES) build test lint
	$(call configure,release,$(BUILD)-ddsim,-DBT_TESTS=ON -DBT_CUDA=OFF \
	  -DGeant4_ROOT='$(abspath $(DD4HEP))' -DDD4hep_ROOT='$(abspath $(DD4HEP))')
	cmake --build $(BUILD)-ddsim --target bt_dd4hep g4_offload test_geant4
	$(call run_ctest,$(BUILD)-ddsim,-R '^test_geant4$$')
	$(PYTHON) -m pytest --build=$(BUILD)-ddsim tests/Bridge/DD4hep tests/Bridge/Geant4
	$(PYTHON) .ci/clang_tidy.py --build $(BUILD)-ddsim Bridge/DD4hep

test-peer: lep-peers madgraph geant4
ifeq ($(MKFIT),)
	@echo "The comparison with mkFit is left out; give MKFIT=path to run it."
else
	$(MAKE) bench BENCH_ARGS='--only peer --check $(BENCH_ARGS)'
endif
ifneq ($(CMS_MKFIT),)
	$(MAKE) bench BENCH_ARGS='--only cms --check $(BENCH_ARGS)'
endif
	@if $(HAS_LEP_PEERS) && test -n '$(LEP_REFERENCE)'; then \
	  $(MAKE) bench BENCH_ARGS='--only rivet tune records generator --check $(BENCH_ARGS)'; \
	else echo "The comparison with Pythia and Rivet is left out; it needs LEP_PEERS and LEP_REFERENCE."; fi
	@if $(HAS_LEP_PEERS); then $(MAKE) bench BENCH_ARGS='--only pythia z_speed --check $(BENCH_ARGS)'; \
	else echo "Showering our LHE files and timing pp -> Z are left out; they need LEP_PEERS."; fi
	$(MAKE) bench BENCH_ARGS='--only z_pt --check $(BENCH_ARGS)'
	@if $(HAS_MADGRAPH) && test -n '$(ME_REFERENCE)'; then \
	  $(MAKE) bench BENCH_ARGS='--only amplitudes unweighted --check $(BENCH_ARGS)'; \
	else echo "The comparison with MadGraph is left out; it needs MADGRAPH and ME_REFERENCE."; fi
	$(MAKE) bench BENCH_ARGS='--only pp_records --check $(BENCH_ARGS)'
	@if $(HAS_LEP_PEERS) && $(HAS_MADGRAPH) && test -n '$(ME_REFERENCE)'; then \
	  $(MAKE) bench BENCH_ARGS='--only z_jet --check $(BENCH_ARGS)'; \
	else echo "Z + jet beside Pythia is left out; it needs LEP_PEERS, MADGRAPH and ME_REFERENCE."; fi
	@if $(HAS_LHAPDF); then $(MAKE) bench BENCH_ARGS='--only pdfs --check $(BENCH_ARGS)'; \
	else echo "The comparison with LHAPDF is left out; it needs LHAPDF or MADGRAPH."; fi
	@if $(HAS_GEANT4) && test -n '$(EM_REFERENCE)'; then \
	  $(MAKE) bench BENCH_ARGS='--only rays showers transport sweep detectors offload offload_sweep --check $(BENCH_ARGS)'; \
	else echo "The comparison with Geant4 is left out; it needs GEANT4 and EM_REFERENCE."; fi

# An environment that the user names must exist. Ours does not where micromamba is missing.
HAS_LEP_PEERS = $(if $(filter $(OWN_LEP_PEERS),$(LEP_PEERS)),test -d,test -n) '$(LEP_PEERS)'
HAS_LHAPDF = $(if $(filter $(OWN_MADGRAPH),$(LHAPDF)),test -d,test -n) '$(LHAPDF)'
HAS_MADGRAPH = $(if $(filter $(OWN_MADGRAPH),$(MADGRAPH)),test -d,test -n) '$(MADGRAPH)'
HAS_GEANT4 = $(if $(filter $(OWN_GEANT4),$(GEANT4)),test -d,test -n) '$(GEANT4)'

geant4:
ifeq ($(GEANT4),$(OWN_GEANT4))
	@external/install-geant4.sh $(GEANT4)
endif

madgraph:
ifeq ($(MADGRAPH),$(OWN_MADGRAPH))
	@external/install-madgraph.sh $(MADGRAPH)
endif

lep-peers:
ifeq ($(LEP_PEERS),$(OWN_LEP_PEERS))
	@external/install-lep-peers.sh $(LEP_PEERS)
endif

tune: program $(VENV)
	$(PYTHON) -m standalone.tune --build $(BUILD) --out $(BUILD)/tune.json

# With REFERENCE_ARGS=--allow-breaks, what has left the public surface leaves its listing too.
reference: configure-tests
	cmake --build $(BUILD) --target bunchtrain bt_python
	$(PYTHON) -m tests.surface --build $(BUILD) $(REFERENCE_ARGS)

# Installs nothing: a GPU machine may have only nvcc and CMake, and no network.
gpu-check:
	cmake -S . -B $(BUILD)-gpu-check -DBT_CORE_ONLY=ON -DBT_CUDA=ON -DBT_LEVELS='$(LEVELS)' \
	  -DCMAKE_CUDA_ARCHITECTURES=$(or $(GPU_ARCHITECTURE),75) $(CMAKE_ARGS)
	cmake --build $(BUILD)-gpu-check
	$(BUILD)-gpu-check/bin/gpu-check

# CMake's `native` needs version 3.24, and fails where there is no GPU.
GPU_ARCHITECTURE ?= $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                      | grep -m1 -E '^[0-9]+\.[0-9]+$$' | tr -d .)

# The bars are stated for AVX2, whatever else this machine has. The generator is also timed with AVX-512.
bench: $(VENV) lep-peers madgraph geant4
	$(INSTALL_PACKAGES) build
	$(call configure,release,$(BUILD)-bench,-DBT_TESTS=OFF -DBT_CUDA=OFF -DBT_LEVELS='x86-64-v3;x86-64-v4' \
	  $$($(HAS_GEANT4) && echo -DGeant4_ROOT='$(abspath $(GEANT4))'))
	cmake --build $(BUILD)-bench
	$(PYTHON) -m standalone.benchmarks --build $(BUILD)-bench $(if $(MKFIT),--mkfit '$(MKFIT)') \
	  $(if $(EVENTS),--events '$(EVENTS)') $(if $(SCORE),--score '$(SCORE)') \
	  $(if $(CMS_MKFIT),--cms-mkfit '$(CMS_MKFIT)') $(if $(CMS_EVENTS),--cms-events '$(CMS_EVENTS)') \
	  $$($(HAS_LEP_PEERS) && echo --lep-peers='$(LEP_PEERS)') \
	  $$($(HAS_MADGRAPH) && echo --madgraph='$(MADGRAPH)') $(if $(ME_REFERENCE),--me-reference '$(ME_REFERENCE)') \
	  $$($(HAS_LHAPDF) && echo --lhapdf='$(LHAPDF)') \
	  $$($(HAS_GEANT4) && echo --geant4='$(GEANT4)') $(if $(EM_REFERENCE),--em-reference '$(EM_REFERENCE)') \
	  $(if $(LEP_REFERENCE),--lep-reference '$(LEP_REFERENCE)') $(BENCH_ARGS)

lint: configure-tests
	$(INSTALL_PACKAGES) lint
	find $(CXX_FOLDERS) -name '*.h' -o -name '*.cpp' -o -name '*.cu' | \
	  xargs $$(command -v clang-format-14 || echo clang-format) --dry-run -Werror
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	$(PYTHON) .ci/clang_tidy.py --build $(BUILD) --jobs $(JOBS)

$(VENV): external/requirements.txt
	$(INSTALL_PACKAGES) python
	test -x $(PYTHON) || python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	cp $< $@
