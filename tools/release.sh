#!/bin/bash
# What is too slow for every change: tools/release.sh. Run .ci/run first, which installs the tools.
set -euo pipefail

tools/check.sh
tools/windows.sh
tools/sanitize.sh address-all
for check in tests gcc clang minimal; do tools/current-r.sh "$check"; done
Rscript tools/coverage.R
