// Runs every kernel on fixed inputs, without R, and prints the results one to a line, so that two
// platforms can be compared: kernels PATH
#include "../src/lvq/kernels/kernels.h"

#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>
#include <vector>

namespace {

using lvq::Block;
using lvq::Index;
using lvq::kernels;
using lvq::Shape;

// Between 0 and 1. The standard fixes this engine's numbers, but not those of its distributions.
double draw() {
  static std::minstd_rand engine;
  return static_cast<double>(engine()) / std::minstd_rand::modulus;
}

std::vector<double> drawn(Index count) {
  std::vector<double> values(count);
  for (double& value : values) value = draw();
  return values;
}

Block drawn(Index lines, Index rows) {
  Block block(lines, rows);
  for (Index j = 0; j < lines; ++j) std::generate_n(block.line(j), rows, draw);
  return block;
}

void show(const char* kernel, double value) { std::printf("%s %.17g\n", kernel, value); }

void show(const char* kernel, const std::vector<double>& values) {
  for (const double value : values) show(kernel, value);
}

void show(const char* kernel, const Block& block) {
  for (Index j = 0; j < block.lines(); ++j) {
    show(kernel, std::vector<double>(block.line(j), block.line(j) + block.count()));
  }
}

void run_products(Index lines, Index rows) {
  const Block x = drawn(lines, rows);
  const std::vector<double> matrix = drawn(lines * lines);
  const lvq::Coefficients a{matrix.data(), lines, 1, lines};
  Block out(lines, rows);
  for (const Shape shape : {Shape::full, Shape::upper, Shape::lower}) {
    kernels().multiply(a, x, shape, out);
    show("multiply", out);
  }
  kernels().distances(a, x, 0, out);
  show("distances", out);
  kernels().weigh(x.line(0), x, out);
  show("weigh", out);
  kernels().weigh_and_add(x.line(0), x, 0.5, out);
  show("weigh_and_add", out);
  std::vector<double> sums(matrix.size());
  kernels().add_products(x, out, Shape::full, sums.data());
  show("add_products", sums);
  show("add_and_dot", kernels().add_and_dot(0.5, x.line(0), out.line(0), x.line(1), rows));
}

void run_contests(Index lines, Index rows) {
  const Block distances = drawn(lines, rows);
  std::vector<int> classes(lines);
  classes[0] = 1;
  const Block row_classes(1, rows);
  Block nearest(4, rows);
  kernels().nearest(distances, classes.data(), row_classes.line(0), nearest);
  show("nearest", nearest);
  Block contest(3, rows);
  kernels().logistic_contest(nearest, 10, 1e-12, contest);
  show("logistic_contest", contest);
  show("least", kernels().least(distances.line(0), static_cast<int>(rows)));
}

void run_curves(Index rows) {
  const Block x = drawn(2, rows);
  const std::array<double, lvq::kSegments + 1> knots{0.1, 0.2, 0.4, 0.5, 0.6, 0.8, 0.9};
  const std::vector<double> slopes = drawn(lvq::kSegments);
  Block out(1, rows);
  kernels().bend({knots.data(), slopes.data(), 0.5}, x.line(0), rows, out.line(0));
  show("bend", out);
  std::vector<double> sums(knots.size());
  kernels().add_ramps(knots.data(), x.line(0), x.line(1), rows, sums.data());
  show("add_ramps", sums);
}

void run_likelihood(Index lines, Index rows, double nu, bool ordinal, bool soft) {
  const std::vector<double> offsets = drawn(lines);
  std::vector<double> priors = offsets;
  for (double& prior : priors) prior = std::exp(prior);
  const std::array<int, 3> starts{0, 1, static_cast<int>(lines)};
  const lvq::Mixture mixture{offsets.data(), priors.data(), starts.data(), 2, nu, ordinal, soft};
  lvq::MixtureBlocks blocks{{lines, rows}, {lines, rows}, {2, rows}, {2, rows}};
  kernels().shares(drawn(lines, rows), mixture, blocks);
  show("shares", blocks.shares);
  Block targets = drawn(2, rows);
  show("log_loss", kernels().log_loss(mixture, targets, blocks));
  show("log_loss", blocks.damping);
}

// Each row has one cell, in a column of its own.
void run_cells(Index lines, Index rows) {
  std::vector<int> places(rows + 1);
  for (int row = 0; row <= rows; ++row) places[row] = row;
  const std::vector<double> values = drawn(rows);
  const lvq::CellRows x{places.data(), places.data(), values.data()};
  const lvq::CellLines shape{lvq::round_up(lines, lvq::kWidestRegister), lines / 2, true};
  std::vector<double> matrix = drawn(shape.height * rows);
  Block out(lines, rows);
  kernels().add_gathered(x, shape, matrix.data(), out);
  show("add_gathered", out);
  kernels().add_scattered(x, shape, out, matrix.data());
  show("add_scattered", matrix);
}

// One variable, whose slots are as many as the lines. Zeros and ones keep single precision exact.
void run_lookups(Index lines, Index rows, Index width) {
  const auto floats = [](Index count) {
    std::vector<float> values(count);
    for (float& value : values) value = draw() < 0.5 ? 0.0F : 1.0F;
    return values;
  };
  const lvq::LookupKernels& own = kernels().lookups(width);
  const Index size = (lines + 2) * width;
  const std::vector<float> given = floats(size + rows * width);
  std::vector<float> table(size), by_table(size), base(width), z(rows * width), by(4 * width);
  const float* any = given.data();
  const lvq::SlotRun run{lines, true, any, any};
  const lvq::Factors<const float> factors{any, any, any, any, any};
  const std::vector<int> zeros(rows);
  const lvq::SlotBatch x{zeros.data(), any, 1, 1, zeros.data(), rows};
  own.compose(run, factors, table.data(), base.data());
  own.look_up(x, table.data(), base.data(), z.data());
  own.hand_back(x, any, by_table.data(), base.data());
  own.decompose(run, factors, any,
                {&by[0], &by[width], &by[2 * width], by_table.data(), table.data()});
  own.descend({size, 0.5F, 1, 0.5F}, any, by_table.data(), table.data());
  own.blend(any, 0.5F, size, table.data());
  for (const auto* found : {&z, &by, &table}) show("lookups", {found->begin(), found->end()});
  show("squares", own.squares(any, size));
}

// A misaligned spill faults at only one of the stack's two alignments, which `shift` chooses.
__attribute__((noinline)) void run_all(Index lines, Index rows, std::size_t shift) {
  *static_cast<volatile char*>(__builtin_alloca(shift)) = 0;
  run_products(lines, rows);
  run_contests(lines, rows);
  run_curves(rows);
  run_cells(lines, rows);
  for (const Index width : {16, 32}) run_lookups(lines, rows, width);
  for (const double nu : {3.0, 4.0, std::numeric_limits<double>::infinity()}) {
    run_likelihood(lines, rows, nu, false, false);
    run_likelihood(lines, rows, nu, false, true);
    run_likelihood(lines, rows, nu, true, true);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  lvq::use_kernels(arguments[1]);
  for (const Index lines : {2, 3, 7, 12, 21}) {
    for (const Index rows : {1, 33, 100}) {
      for (const std::size_t shift : {16, 32}) run_all(lines, rows, shift);
    }
  }
}
