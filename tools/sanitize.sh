#!/bin/bash
# Runs the tests under the sanitizers, with stock R and a preloaded runtime:
# tools/sanitize.sh address|address-all|thread
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Builds a copy with the given flags. -UNDEBUG turns on Eigen's checks of sizes and indices.
build() {
  rm -rf "${work:?}"/*
  mkdir "$work/library" "$work/lvq"
  cp -r DESCRIPTION NAMESPACE R src "$work/lvq"
  printf '%s\n' "CXX17FLAGS = -g1 -O1 -w -UNDEBUG -fno-omit-frame-pointer $1" "LDFLAGS += $1" \
    > "$work/Makevars"
  R_MAKEVARS_USER="$work/Makevars" MAKEFLAGS=-j2 R CMD INSTALL --preclean --no-test-load \
    --no-byte-compile -l "$work/library" "$work/lvq" > "$work/log" 2>&1 || { cat "$work/log"; exit 1; }
  export R_LIBS="$work/library${R_LIBS:+:$R_LIBS}"
}

# Preloading a runtime into Rscript crashes it, so R's own binary is started directly. The C++
# library comes too, since the runtime must find it when it starts. setarch turns off address
# randomisation, whose widest setting these runtimes cannot map around.
run_tests() {
  local plain=()
  if setarch -R true 2> /dev/null; then plain=(setarch -R); fi
  R CMD "${plain[@]}" env LD_PRELOAD="$(g++ -print-file-name="$1") $(g++ -print-file-name=libstdc++.so)" \
    "$(R RHOME)/bin/exec/R" --no-echo --no-restore --file=tools/run-tests.R --args "$2"
}

# The tests of the core, which also run on every narrower kernel path, and those that give it
# awkward tables. Others start processes or load frameworks.
kernel_tests='cells|columns|directions|kernels|likelihood|objective|rules|shapes|targets'
core_tests="$kernel_tests|design|kohonen|link|online|ordinal|predict|properties|sparsity|start"
core_tests="$core_tests|stream$|threads|train|transfer$"

# Runs the first set of tests on the widest path that this machine has, and the second on the others.
check_address() {
  build "-fsanitize=address,undefined -fno-sanitize-recover=all"
  # R itself keeps memory until it exits.
  export ASAN_OPTIONS=detect_leaks=0
  local tests=$1
  for path in avx512 avx2 vector128; do
    if [[ $path == vector128 ]] || grep -qw "${path/512/512f}" /proc/cpuinfo; then
      echo "Kernel path $path"
      LVQ_TEST_KERNELS=$path run_tests libasan.so "$tests"
      tests=$2
    fi
  done
}

case ${1:-} in
  address) check_address "$core_tests" "$kernel_tests" ;;
  address-all)
    all="$core_tests|calls|csv|distil|formula|settings|soft|transfer"
    check_address "$all" "$all"
    ;;
  thread) build -fsanitize=thread && TSAN_OPTIONS=halt_on_error=1 run_tests libtsan.so threads ;;
  *) sed -n '2,3s/^# //p' "$0" && exit 2 ;;
esac
