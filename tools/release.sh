#!/bin/bash
# What is too slow for every change: tools/release.sh. Run .ci/run first, which installs the tools.
set -uo pipefail
source tools/steps.sh

# One after the other, since they share conda's environments.
on_current_r() {
  for check in tests gcc clang minimal; do step "current R: $check" tools/current-r.sh "$check"; done
}

# From source, covr would need the headers of libcurl and OpenSSL.
step "covr" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends r-cran-covr
# The longest first.
in_parallel on_current_r
in_parallel step "coverage" Rscript tools/coverage.R
in_parallel step "sanitizer: address" tools/sanitize.sh address-all
in_parallel step "R CMD check" tools/check.sh
in_parallel step "oldest R" tools/current-r.sh oldest
in_parallel step "Windows" tools/windows.sh
sum_up
