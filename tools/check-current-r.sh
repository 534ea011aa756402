#!/bin/bash
# With conda-forge's current R, which has the frameworks that Debian lacks:
# tools/check-current-r.sh [frameworks|gcc|clang|minimal]
#   frameworks  all the tests, with parsnip, mlr3 and caret installed
#   gcc, clang  R CMD check with that compiler
#   minimal     R CMD check with only the hard dependencies and the test and vignette tools
# Needs micromamba. The environment is kept in $LVQ_CONDA_PREFIX.
set -euo pipefail

prefix=${LVQ_CONDA_PREFIX:-${TMPDIR:-/tmp}/lvq-current-r}
if [[ ! -x $prefix/bin/clang++ ]]; then
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge r-base clangxx pandoc qpdf \
    r-{rcpp,rcppeigen,cli,utf8,codetools,rlang,generics,ggplot2,testthat,withr,callr,knitr,rmarkdown} \
    r-{parsnip,dials,recipes,workflows,tune,rsample,mlr3,caret,e1071,future} \
    r-{class,mass,matrix,survival,modeldata,haven,data.table,tibble,proc} \
    r-{jsonlite,dbi,rsqlite,quadprog,mlr3pipelines,vip,dalex,arrow,dbplyr,mirai}
fi
export PATH=$prefix/bin:$PATH R_LIBS='' R_LIBS_USER=$prefix/no-user-library

check_frameworks() {
  Rscript -e 'for (p in c("parsnip", "tune", "mlr3", "caret", "future", "arrow", "mirai")) loadNamespace(p)'
  # In a background job, the test of interrupts would otherwise be skipped.
  env --default-signal=INT Rscript tools/test.R
}

check_gcc() { tools/check.sh; }

# conda's own CPPFLAGS hold a linker flag, which clang would warn of.
check_clang() {
  printf '%s\n' 'CXX17 = clang++' 'CXX17FLAGS = -O2 -Wall -pedantic' 'CPPFLAGS =' \
    > "$prefix/Makevars.clang"
  R_MAKEVARS_USER=$prefix/Makevars.clang tools/check.sh
}

# R CMD check would still see the other packages in conda's one library, so this has its own.
check_minimal() {
  if [[ ! -x $prefix-minimal/bin/R ]]; then
    micromamba create -y -q -p "$prefix-minimal" --override-channels -c conda-forge r-base pandoc qpdf \
      r-{rcpp,rcppeigen,cli,utf8,codetools,rlang,generics,ggplot2,testthat,knitr,rmarkdown}
  fi
  PATH=$prefix-minimal/bin:$PATH tools/check.sh
}

for check in ${1:-frameworks gcc clang minimal}; do "check_$check"; done
