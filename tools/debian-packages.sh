#!/bin/bash
# Installs what the checks need on Debian 12. Run it as root.
set -euo pipefail

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
  r-base-dev r-recommended ccache clang-format clang-tidy pandoc qpdf postgresql \
  r-cran-{rcpp,rcppeigen,cli,utf8,rlang,generics,ggplot2,testthat,withr,callr,roxygen2,lintr} \
  r-cran-{knitr,rmarkdown,modeldata,future,caret,e1071,recipes,haven,data.table,tibble,bit64} \
  r-cran-{rsample,proc,jsonlite,dbi,rsqlite,rpostgresql,quadprog,dbplyr,survey,ordinal}
