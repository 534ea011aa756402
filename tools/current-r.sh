#!/bin/bash
# With conda-forge's current R, which has the packages that Debian lacks: tools/current-r.sh CHECK
#   frameworks  the tests that need those packages, none of which may be skipped
#   tests       all the tests but PostgreSQL's, whose driver conda-forge lacks
#   gcc, clang  R CMD check with that compiler
#   minimal     R CMD check with only the hard dependencies and the test and vignette tools
#   oldest      the tests that need no suggested package, on the oldest R that DESCRIPTION allows
# Needs micromamba. The environments are kept under $LVQ_CONDA_PREFIX.
set -euo pipefail

home=${LVQ_CONDA_PREFIX:-${TMPDIR:-/tmp}/lvq-current-r}
needed=(r-base r-{rcpp,rcppeigen,cli,utf8,codetools,rlang,generics,ggplot2,testthat})
suggested=(
  r-{withr,callr,parsnip,dials,recipes,workflows,tune,rsample,mlr3,mlr3pipelines,caret,e1071,future}
  r-{class,mass,matrix,survival,modeldata,haven,data.table,tibble,proc,quadprog,vip,dalex}
  r-{jsonlite,dbi,rsqlite,arrow,duckdb,dbplyr,mirai,survey,ordinal,bit64}
  r-{butcher,readr,httr,yaml,rappdirs,whisker} # for vetiver, which conda-forge lacks
)
documenting=(pandoc qpdf r-{knitr,rmarkdown})

# Puts an environment with these packages on the path. Its name follows them, so none goes stale.
use() {
  local prefix
  prefix=$home/$(echo "$@" | cksum | cut -d ' ' -f 1)
  [[ -x $prefix/bin/R ]] || micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
  export PATH=$prefix/bin:$PATH R_LIBS='' R_LIBS_USER=$prefix/no-user-library
}

# Compiles with these lines of a Makevars file.
compile_with() {
  export R_MAKEVARS_USER=$home/Makevars.$1
  printf '%s\n' "${@:2}" > "$R_MAKEVARS_USER"
}

# Its arguments are a filter, and any further packages.
run_tests() {
  use "${needed[@]}" "${suggested[@]}" "${@:2}"
  compile_with tests 'CXX17FLAGS = -O1 -w'
  Rscript -e 'source("tools/setup.R"); install_missing(c(vetiver = "0.2"))'
  LVQ_TEST_NO_SKIPS=true env --default-signal=INT Rscript tools/test.R "$1"
}

case ${1:-} in
  frameworks) run_tests 'adapter|plot|results|sql-duckdb|stream-' ;;
  tests) run_tests '^(?!sql-postgres)' "${documenting[@]}" ;;
  gcc) use "${needed[@]}" "${suggested[@]}" "${documenting[@]}" && tools/check.sh ;;
  clang)
    use "${needed[@]}" "${suggested[@]}" "${documenting[@]}" clangxx
    # conda's own CPPFLAGS hold a linker flag, which clang would warn of.
    compile_with clang 'CXX17 = clang++' 'CXX17FLAGS = -O2 -Wall -pedantic' 'CPPFLAGS ='
    tools/check.sh
    ;;
  minimal) use "${needed[@]}" "${documenting[@]}" && tools/check.sh ;;
  oldest)
    use r-base=4.1 "${needed[@]:1}" r-{withr,callr}
    compile_with oldest 'CXX17FLAGS = -O1 -w'
    Rscript tools/test.R
    ;;
  *) sed -n '2,8s/^# \{0,1\}//p' "$0" && exit 2 ;;
esac
