template:
  bootstrap: 5

reference:
  - title: Fit
    contents: [lvq-package, lvq, auto, column_handling, lvq_control, lvq_chunks, wide_tables]
  - title: Methods of the literature
    contents: [named_methods, ordinal_pairs, kohonen]
  - title: Use and read a fit
    contents: [predict.lvq, subgroups, prototypes, relevances, lvq_effects, summary.lvq, plot.lvq, lvq-methods]
  - title: Explain and hand over
    contents: [lvq_importance, lvq_select, counterfactuals, exemplars, lvq_export, lvq_sql, lvq_drift]
  - title: Privileged information
    contents: [transfer_auto, privileged_metric, lvq_gain, lvq_learning_curve]
  - title: Judge and tune
    contents: [lvq_resample, lvq_evaluate, lvq_tune, splits_kfold, lvq_measures, plot.lvq_tune]
  - title: Report the evidence
    contents: [confint.lvq_resample, lvq_compare, lvq_decision, plot.lvq_resample, tidy.lvq_resample]
  - title: Frameworks
    contents: [lvq_model, step_privileged, mlr_learners_classif.lvq, lvq_caret, tidy.lvq, lvq-tools]

articles:
  - title: Articles
    navbar: ~
    contents: [lvq, diagnostic, reading, ordinal, privileged, high-dimensional, large-tables, named-methods, methods]
