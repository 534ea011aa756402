# The sizes at which the package refuses a table, or lets a sample of it stand in. The samples of a
# fit shape its released numbers: changing one changes the model of a large table.
limits <- list(
  # Refused beyond these, as ?`lvq-package` says. The core holds matrices of classes by classes, and
  # of prototypes by a block of rows.
  classes = 1000, prototypes = 100000,
  # Bytes that one step may plan to allocate, unless the option `lvq.memory_limit` says otherwise.
  memory = 8 * 2^30,
  # A frozen summary in a formula has no more values than this, since a fit keeps no rows.
  frozen_values = 1000,

  # Text with more categories than this is more often misread dates than meant.
  text_categories = 60,

  # A summary of fewer rows than this would describe individuals.
  least_described_rows = 5,

  # Rows of a sample. Each is enough that more would not change what is read from it.
  quantile_rows = 20000, # quantiles and the curves' knots
  summary_rows = 5000, # means and ranges that need two or three digits
  distribution_rows = 2000, # the shares of a column's bins, and the mean contributions
  kmeans_rows = 2000, # of one class, for a start
  ranking_rows = 1000, # the order in which a selection drops terms
  compared_rows = 1000, # whether the unlabelled rows are like the labelled ones
  probe_rows = 200, # on which the splits' models are compared with each other
  # The columns' effects are read from fewer rows than a summary's if their product with the model's
  # parameters would pass this, but never from fewer than the probe's.
  effect_work = 2e8,
  # The spectrum costs the cube of the smaller side. Past this on both, this many rows stand in.
  spectrum_size = 500,
  # Where a wide model's rows must be dense, as for k-means, this many sparse columns stand in.
  compact_columns = 300,
  # By default a wide model's prototypes and directions hold about so many values at most. The
  # solver needs room for them 30 times over.
  wide_prototype_values = 1e5, wide_direction_values = 4e5,
  # Imputation keeps this many principal components, and so is cheap on wide tables.
  imputation_rank = 20,

  # The link has a handful of parameters, and on all the rows could cost more than the model. A
  # rough one only ranks candidates. Its cost follows rows times classes, and an intercept needs a
  # few rows of its class.
  link_rows = 2000, rough_link_rows = 400, link_cells = 24000, link_class_rows = 5,
  # Past this much work in one fit, three rough refits calibrate as well as five exact ones, and
  # they stop once every class has so many rows.
  exact_refit_work = 1e7, refit_class_rows = 150,

  # A teacher has few parameters for each column. Its Gaussian kernel is exact at its landmarks. It
  # labels so many rows at a time, so that the features of all the rows never exist at once.
  teacher_rows = 4000, teacher_landmarks = 160, labelling_rows = 10000,
  # The informed model learns from at most so many tested rows, and from fewer than the second
  # number it cannot tell that a test is idle. Its test has so many results. Who is tested, and who
  # gains, is regressed on so many columns.
  informed_rows = 20000, telling_rows = 200, test_results = 24, testing_columns = 20,
  # Every candidate transfer is fitted in every fold, so the choice is made on a sample.
  transfer_choice_rows = 2000,

  # A method that sizes itself learns the shapes of at most so many variables, for at most so many
  # steps. Their knots come from the first number of rows, and their correlations from the second.
  shape_variables = 1000, shape_steps = 6000, knot_rows = 5000, whitening_rows = 1000,
  # Its linear metric is a full matrix on up to so many columns. It also tries one if the rows times
  # its square are at most so many.
  first_matrix_columns = 30, matrix_work = 1e8,
  # It chooses on at least and at most so many rows.
  least_search_rows = 12, search_rows = 100000,
  # From these numbers of rows on, it holds out only three of its five folds, and then one.
  fold_rows = c(1000, 5000),

  # A race first drops candidates after so many held-out rows, and repeats its folds until it has
  # the second number. A default search needs fewer, since only its choice must be good.
  race_rows = c(first = 600, all = 2000), quick_race_rows = c(first = 150, all = 1000),
  # A default search leaves out local metrics whose fit would take more operations than this.
  local_search_work = 4e8,
  # The measures are given within at most so many groups. A dot is written out as so many terms.
  by_levels = 100, written_terms = 1000,
  # A table of counts is held out case by case. Beyond so many, a few cases stay together.
  cases = 50000,
  # Importance permutes each term again until it has judged this many rows. It tests so many terms,
  # each beside the others.
  permuted_rows = 10000, tested_terms = 50,
  # The jackknife of a user's measure calls it once for each row, on about this many others.
  jackknife_rows = 200,
  # Two models that differ on more units than this need no exact test.
  exact_test_units = 200,

  # A chunk that lvq cuts has about this many values, and not so few rows that calls dominate.
  chunk_cells = 2e6, least_chunk_rows = 1000,
  # A stream's sample has about so many rows or values, and at least so many rows of every class.
  sample_rows = 20000, sample_cells = 1e7, sample_class_rows = 100,
  # It also has a row of every level, so a factor in a stream is refused beyond this.
  stream_levels = 20000,
  # Values of the chunks' gradients that are held at once before they are added.
  gradient_cells = 1e7,
  # Values of the rows that shapes are trained on at a time.
  round_cells = 5e6,

  # Databases limit the columns of a subquery and the size of a statement.
  sql_columns = 300, sql_map_rows = 1000, sql_coefficients = 20000, sql_table_values = 3e5,

  # Effects are averaged over a summary's rows, or over fewer where their copies for all the
  # contrasts would have more values than this.
  contrast_cells = 1e7, least_contrast_rows = 50,
  # Their regression takes at most so many columns and values. It looks so many times for products
  # and for steps, and for steps in so many columns.
  regression_columns = 1000, regression_cells = 4e7, regression_rounds = 3, stepped_columns = 6,
  # So many skewed numbers get a curve in it, however few the events.
  least_bent_columns = 4,
  # A level with fewer rows than this gets no effect.
  least_level_rows = 10,
  # A computed term of up to so many columns, such as a spline, is ranked as one.
  basis_columns = 12,
  # A console or a plot has room for so many subgroups, variables of each, and effects.
  plotted_subgroups = 32, shown_variables = 8, shown_contrasts = 30,
  # A fit keeps the distributions of so many leading predictors, in at most so many bins. A number
  # with few values is drawn as points.
  distributed_inputs = 200, distribution_bins = 40, few_values = 12,
  # A factor with more levels than this may get new ones. With fewer, one is likelier a misspelling.
  closed_levels = 20,
  # A warning about columns looks into at most so many.
  named_columns = 50,
  # A counterfactual tries at most so many values of a number that is used in steps.
  stepwise_values = 30,
  # More than this cannot be told apart in a plot, and would only slow it.
  plotted_rows = 5000, plotted_channels = 500, plotted_ticks = 26, effect_rows = 200,
  curve_points = 2000, band_points = 400, coverage_points = 200
)
