// R's eigen() cannot ask LAPACK for only the leading vectors, which take a third of the time.
#define USE_FC_LEN_T
#include <R_ext/Lapack.h>

#include <Rcpp/Lightest>
#include <vector>

// The `count` greatest eigenvalues of a symmetric matrix, in rising order, and their vectors.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_top_eigen(const Rcpp::NumericMatrix& symmetric, int count) {
  const int size = symmetric.nrow();
  if (symmetric.ncol() != size || count < 1 || count > size) Rcpp::stop("no such eigenvectors");
  const auto length = static_cast<std::size_t>(size);
  Rcpp::NumericMatrix vectors(size, count);
  std::vector<double> copy(symmetric.begin(), symmetric.end()), values(length), work(70 * length);
  std::vector<int> support(2 * length), whole_work(10 * length);
  const int first = size - count + 1, room = 70 * size, whole_room = 10 * size;
  const double unused = 0;
  int found = 0, failure = 0;
  F77_CALL(dsyevr)
  ("V", "I", "L", &size, copy.data(), &size, &unused, &unused, &first, &size, &unused, &found,
   values.data(), vectors.begin(), &size, support.data(), work.data(), &room, whole_work.data(),
   &whole_room, &failure FCONE FCONE FCONE);
  if (failure != 0 || found != count) return R_NilValue;
  values.resize(count);
  return Rcpp::List::create(Rcpp::Named("values") = values, Rcpp::Named("vectors") = vectors);
}
