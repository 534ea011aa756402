#!/bin/bash
# What is too slow for every change: tools/release.sh. Run .ci/run first, which installs the tools.
set -euo pipefail

tools/check.sh
tools/windows.sh
tools/sanitize.sh address-all
for check in tests gcc clang minimal; do tools/current-r.sh "$check"; done
# From source, covr would need the headers of libcurl and OpenSSL.
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends r-cran-covr
Rscript tools/coverage.R
