#!/bin/bash
# Builds the source package and checks it as CRAN would, with the R on the path. Fails on an error,
# a warning, or a note that CONTRIBUTING.md does not explain. Its arguments go to R CMD check.
set -euo pipefail

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Without a time zone, loading caret asks systemd, whose absence would show as a note.
export TZ=${TZ:-UTC} MAKEFLAGS=-j2 _R_CHECK_FORCE_SUGGESTS_=false
# These two need the web, and the PDF manual needs LaTeX.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
# So does the search for orphaned dependencies, which cannot be turned off: it gets an empty list.
mkdir -p cran/web/packages
Rscript -e 'saveRDS(cbind(Package = character(), Maintainer = character()), "cran/web/packages/packages.rds")'
export R_CRAN_WEB=file://$work/cran
# Checks run side by side, so an example is judged below by its processor time, and not by the clock.
export _R_CHECK_EXAMPLE_TIMING_THRESHOLD_=600
# Building the vignettes compiles the package, and the check would do so again.
if [[ -z ${CCACHE_DIR:-} ]]; then
  printf '%s\n' "-include ${R_MAKEVARS_USER:-}" 'CXX17 := ccache $(CXX17)' > Makevars
  export R_MAKEVARS_USER=$work/Makevars CCACHE_DIR=$work/ccache CCACHE_NOHASHDIR=1
fi
R CMD build "$root"
R CMD check --as-cran --no-manual "$@" lvq_*.tar.gz || { tail -n 60 lvq.Rcheck/tests/*.fail; exit 1; }

awk 'NR > 1 && $2 + $3 > 5 { print "An example takes over 5 s:", $0; slow = 1 } END { exit slow }' \
  lvq.Rcheck/lvq-Ex.timings

explained='CRAN incoming feasibility|package dependencies|installed package size|compilation flags used'
if grep -E '^\* .*(NOTE|WARNING|ERROR)$' lvq.Rcheck/00check.log | grep -vE "($explained).*NOTE$"; then
  exit 1
fi
