#!/bin/bash
# Checks the Windows build from Debian 12, as root, on a processor with AVX2: tools/windows.sh
# It compiles all of src/ with MinGW, reads the disassembly, and runs the kernels under wine.
# Needs micromamba.
set -euo pipefail

DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  g++-mingw-w64-x86-64-posix wine wine64

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export WINEPREFIX=$work/wine WINEDEBUG=-all
# The flags with which R for Windows builds a package, and ours.
flags=(-std=gnu++17 -O2 -mfpmath=sse -msse2 -mstackrealign -DNDEBUG)
strict=(-Wall -Wextra -pedantic -Werror)
mapfile -t includes < <(Rscript -e 'writeLines(paste0("-isystem", c(R.home("include"),
  sapply(c("Rcpp", "RcppEigen"), function(p) system.file("include", package = p)))))')

# Debian's compiler is patched to write no aligned move at all, and so cannot show that the macros
# in kernels.cpp work. conda-forge's writes some, and fails these checks without the macros.
debian=x86_64-w64-mingw32-g++-posix
conda=$work/conda/bin/x86_64-w64-mingw32-g++
micromamba create -y -q -p "$work/conda" --override-channels -c conda-forge gxx_impl_win-64

compile_sources() {
  local source warnings
  while read -r source; do
    warnings=("${strict[@]}")
    if [[ $source == src/RcppExports.cpp ]]; then warnings=(-w); fi
    $debian "${flags[@]}" "${warnings[@]}" "${includes[@]}" -c "$source" -o "$work/${source//\//_}.o"
  done < <(find src -name '*.cpp')
}

# Stricter than needed: no wide register may have an aligned move, to the stack or anywhere else.
check_moves() {
  x86_64-w64-mingw32-objdump -d "$@" > "$work/code"
  grep -q 'vmulpd.*%ymm' "$work/code" || { echo "The AVX2 kernels are missing"; return 1; }
  if grep -E '\svmov(apd|aps|dqa|nt).*%[yz]mm' "$work/code"; then
    echo "These aligned moves could fault on Windows"
    return 1
  fi
}

# Its arguments are a compiler and a level of optimisation.
check_kernels() {
  local sources=(tools/kernels.cpp src/lvq/kernels/kernels.cpp) path
  "$1" "${flags[@]}" "${strict[@]}" "$2" -static "${sources[@]}" -o "$work/kernels.exe"
  check_moves "$work/kernels.exe"
  for path in avx2 vector128; do
    "$work/kernels" $path > "$work/linux"
    wine "$work/kernels.exe" $path > "$work/windows"
    Rscript -e 'found <- lapply(commandArgs(TRUE)[1:2], read.table)
      stopifnot(identical(found[[1]]$V1, found[[2]]$V1))
      gap <- max(abs(found[[1]]$V2 - found[[2]]$V2) / (1 + abs(found[[1]]$V2)))
      cat(commandArgs(TRUE)[3], nrow(found[[1]]), "values differ by at most", gap, "\n")
      stopifnot(gap < 1e-12)' "$work/linux" "$work/windows" "${1##*/} $2, $path:"
  done
}

compile_sources
check_moves "$work"/*.o
g++ -std=c++17 -O2 tools/kernels.cpp src/lvq/kernels/kernels.cpp -o "$work/kernels"
# Development tools build without optimisation, where every value is spilt.
for compiler in "$debian" "$conda"; do
  for level in -O2 -O0; do check_kernels "$compiler" $level; done
done
wineserver --wait
