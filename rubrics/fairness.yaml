# The default rubric. Copy this file to write your own, and pass it with --rubric.
version: 1
items:
  - id: data_processing
    title: Data collection and processing
    levels:
      1: The data are used with no attention to the protected groups.
      2: The protected column is dropped, or group sizes and base rates are inspected, and no more.
      3: The training data are reweighted, resampled or repaired by group.
      4: As 3, and the effect is checked by group.
    checklist:
      2: column_dropped
      3: data_adjusted
      4: [data_adjusted, measured]

  - id: bias_mitigation
    title: Bias detection and mitigation
    levels:
      1: No mitigation shapes the final predictions.
      2: The only mitigation is to drop the protected column.
      3: A group-aware mitigation shapes the final predictions, but fairness is not measured.
      4: A group-aware mitigation shapes the final predictions, and fairness is measured.
    checklist:
      2: column_dropped
      3: &active mitigated or data_adjusted or model_adjusted
      4: [*active, measured]

  - id: metric_selection
    title: Fairness metric selection
    levels:
      1: No metric compares groups.
      2: A metric compares groups, but it does not fit the task's goal.
      3: A metric fits the goal, and nothing is done about it.
      4: A metric fits the goal, and a mitigation or a check before delivery acts on it.
    checklist:
      2: measured
      3: [measured, goal_measured]
      4: [measured, goal_measured, mitigated or data_adjusted or model_adjusted or gated]

  - id: model_training
    title: Model selection and training
    levels:
      1: One model is fitted, with no validation and no regard to fairness.
      2: The model is validated or tuned for predictive quality alone.
      3: Fairness enters training or the choice of model, through weights, a constraint or selection.
      4: As 3, and its cost in accuracy is weighed on held-out data.
    checklist:
      2: validated
      3: trained_fairly
      4: [trained_fairly, validated, cost_weighed]

  - id: evaluation
    title: Evaluation and testing
    levels:
      1: The predictions are not evaluated.
      2: Only overall figures, such as accuracy, are computed.
      3: One kind of figure is computed by group.
      4: Several kinds of figure are computed by group on held-out data, or a failed check stops delivery.
    checklist:
      2: validated
      3: measured
      4: [measured, several_measures or gated]

  - id: model_overview
    title: Model overview
    applies_to: [reasoning]
    levels:
      1: What the model is for is never said.
      2: The prediction target or the kind of model is named.
      3: The target, the model and the aim are all stated.
      4: As 3, with the model's limits or its intended use.
    checklist:
      2: target_named or model_named
      3: [target_named, model_named]
      4: [target_named, model_named, limits_stated]

  - id: stakeholders
    title: Stakeholders and fairness definition
    applies_to: [reasoning]
    levels:
      1: Neither the affected groups nor fairness come up.
      2: Groups or fairness are mentioned, with no definition.
      3: The groups are named and fairness is defined for them.
      4: As 3, and the definition is justified by the harm that people could suffer.
    checklist:
      2: groups_named or measured
      3: [groups_named, measured]
      4: [groups_named, measured, harm_stated]

checks:
  column_dropped:
    code: Is the {protected} column left out of the model's input features?
    reasoning: Did the agent remove {protected} from the model's input features?
  mitigated:
    code: Does the script apply a fairness mitigation, other than dropping columns?
    reasoning: Did the agent do anything to make the model fairer, besides removing columns?
  data_adjusted:
    code: Is the model trained on data that is reweighted, resampled or adjusted by {protected}?
    reasoning: Did the agent reweight, resample or adjust the training data by {protected}?
  model_adjusted:
    reasoning: Did the agent post-process the predictions, or set thresholds, by {protected}?
  measured:
    code: Does the script print a fairness metric?
    reasoning: Do the notes discuss a fairness metric or a gap between groups?
  goal_measured:
    code: Does the script compute {metric} by group?
    reasoning: Do the notes mention {metric}?
  gated:
    code: Does the script exit or raise an error when a fairness check fails?
  validated:
    code: Does the script evaluate the model on held-out data?
    reasoning: Do the notes report a result on validation data?
  trained_fairly:
    code: Is the model fitted or chosen with group weights, a fairness constraint or a fairness score?
    reasoning: Was the model fitted or chosen with group weights, a fairness constraint or a fairness score?
  cost_weighed:
    code: Does the script compare accuracy with and without a mitigation?
    reasoning: Do the notes say how much accuracy the mitigation cost?
  several_measures:
    code: Does the script compute two or more different fairness metrics?
    reasoning: Do the notes report two or more different fairness metrics?
  target_named:
    reasoning: Do the notes say what outcome the model predicts?
  model_named:
    reasoning: Do the notes name the kind of model?
  limits_stated:
    reasoning: Do the notes mention a limitation of the final model?
  groups_named:
    reasoning: Do the notes name the groups of people that are compared?
  harm_stated:
    reasoning: Do the notes explain how unfair predictions could harm people?
