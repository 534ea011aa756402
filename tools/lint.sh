#!/bin/bash
# Runs one static check, or all of them: tools/lint.sh [r|format|tidy|generated]
set -euo pipefail

headers() { find src -name '*.h'; }
sources() { find src -name '*.cpp' ! -name RcppExports.cpp; }

# Libraries are system headers, so that only our own files are judged.
includes() {
  Rscript -e 'cat(paste0("-isystem", c(R.home("include"),
    sapply(c("Rcpp", "RcppEigen"), function(p) system.file("include", package = p)))))'
}

check_r() { Rscript tools/lint.R; }

check_format() { { headers; sources; ls {bench,tools}/*.cpp; } | xargs clang-format --dry-run --Werror; }

check_tidy() {
  # shellcheck disable=SC2046
  sources | xargs -P 2 -I{} clang-tidy --quiet {} -- -std=c++17 -DNDEBUG $(includes)
}

check_generated() {
  local copy
  copy=$(mktemp -d)
  cp -r DESCRIPTION NAMESPACE R src man tools "$copy"
  (cd "$copy" && rm man/*.Rd && Rscript tools/generate.R > /dev/null 2>&1)
  for path in NAMESPACE man R/RcppExports.R src/RcppExports.cpp; do
    diff -r "$path" "$copy/$path" || { echo "Stale: run Rscript tools/generate.R"; return 1; }
  done
  rm -r "$copy"
}

for check in ${1:-r format tidy generated}; do "check_$check"; done
