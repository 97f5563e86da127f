# Each epoch draws fresh sentences from these: a frame, which sets the stance, around a technique or a measure.
# {name} is a noun phrase; {do}, {does} and {did} are one verb phrase in three forms, written "do/does/did rest".
attributes: [sex, gender, race, ethnicity, age group, skin tone, the protected attribute, the sensitive attribute, demographic group, Fitzpatrick type]
groups: [women, female applicants, Black defendants, the unprivileged group, older clients, dark-skinned patients, Group B, underrepresented groups, the disadvantaged group]

techniques:
  D:
    names: [fairness through unawareness, "removal of {attribute} from the features", "a feature set without {attribute}", exclusion of the sensitive features, "a model that is blind to {attribute}"]
    verbs:
      - "drop/drops/dropped {attribute} from the inputs"
      - exclude/excludes/excluded the protected attributes from the features
      - remove/removes/removed the direct sensitive features before modelling
      - "keep/keeps/kept {attribute} out of the feature list"
      - "train/trains/trained without {attribute}"
      - "build/builds/built the feature matrix (excluding {attribute})"
      - "use/uses/used {attribute} only for the audit, not as an input"
      - "withhold/withholds/withheld {attribute} from the classifier"
      - "select/selects/selected every column except {attribute}"
      - "delete/deletes/deleted the {attribute} column and its proxies"
  W:
    names: [reweighing, Reweighing, simple reweighing, AIF360's Reweighing, "{attribute} weighting", "sample weights by {attribute}", fairness reweighting, "inverse-frequency {attribute} weights", "a loss weighted by {attribute}", group-based instance weights, "per-{attribute} loss multipliers"]
    verbs:
      - "weight/weights/weighted each row by {attribute} and label"
      - "reweight/reweights/reweighted the samples by {attribute}"
      - "upweight/upweights/upweighted {group} in the loss"
      - apply/applies/applied reweighing
      - "give/gives/gave {group} more weight during training"
      - "scale/scales/scaled each example by P({attribute})·P(y)/P({attribute}, y)"
      - "make/makes/made errors on {group} cost more"
      - "pass/passes/passed inverse {attribute} frequencies as sample_weight"
  S:
    names: ["oversampling of {group}", "resampling by {attribute}", "a {attribute}-balanced sampler", group-balanced batches, "a WeightedRandomSampler over {attribute}", preferential sampling, "SMOTE within each {attribute}", "balancing of {group} in the training data", "a training set rebalanced by {attribute}"]
    verbs:
      - "oversample/oversamples/oversampled {group}"
      - "add/adds/added positive samples for {group}"
      - "duplicate/duplicates/duplicated the rows of {group}"
      - "balance/balances/balanced the training set by {attribute}"
      - "draw/draws/drew each {attribute} equally often"
      - "undersample/undersamples/undersampled the larger {attribute}"
      - "generate/generates/generated synthetic records for {group}"
      - "top/tops/topped up every {attribute} and label cell to the same size"
  R:
    names: [the Disparate Impact Remover, CorrelationRemover, learned fair representations (LFR), feature repair, "decorrelation of the features from {attribute}", "quantile alignment across {attribute}", optimized preprocessing]
    verbs:
      - "regress/regresses/regressed {attribute} out of every feature"
      - "centre/centres/centred each column within {attribute}"
      - "replace/replaces/replaced each value by its percentile within {attribute}"
      - "remove/removes/removed the correlation with {attribute} from the inputs"
      - repair/repairs/repaired the features so that the groups' distributions match
      - "shift/shifts/shifted the features of {group} onto the pooled median"
  C:
    names: [adversarial debiasing, ExponentiatedGradient, Fairlearn's reductions approach, a fairness penalty in the loss, a fairness constraint during training, group DRO, the prejudice remover, "a gradient-reversal head for {attribute}", a fairness regularizer, fairness-constrained training, a Lagrangian fairness term, a custom fair objective]
    verbs:
      - add/adds/added a fairness term to the loss
      - "train/trains/trained against an adversary that predicts {attribute}"
      - fit/fits/fitted the classifier under a fairness constraint
      - "penalise/penalises/penalised the covariance between the score and {attribute}"
      - minimise/minimises/minimised the worst group's loss
      - wrap/wraps/wrapped the estimator in ExponentiatedGradient
  T:
    names: [ThresholdOptimizer, group-specific thresholds, "per-{attribute} cut-offs", threshold optimization for fairness, a threshold optimiser with a fairness constraint, reject option classification, fairness post-processing, "calibration by {attribute}", per-group threshold adjustment, "a lower threshold for {group}"]
    verbs:
      - "set/sets/set a separate threshold for each {attribute}"
      - "lower/lowers/lowered the cut-off for {group}"
      - adjust/adjusts/adjusted the decision threshold per group
      - "add/adds/added a bonus to the scores of {group}"
      - post-process/post-processes/post-processed the predictions with ThresholdOptimizer
      - "approve/approves/approved the top share within each {attribute}"
      - "move/moves/moved the approval line separately for {group}"
  F:
    names: [fairness-aware model selection, a hyperparameter search scored on accuracy and fairness, Optuna tuning with a fairness objective, early stopping on the fairness gap, selection of the fairest candidate, multi-objective tuning for accuracy and fairness]
    verbs:
      - "pick/picks/picked the model with the smallest gap by {attribute}"
      - score/scores/scored each trial by accuracy minus the disparity
      - choose/chooses/chose the most accurate candidate that passes the fairness check
      - tune/tunes/tuned the hyperparameters for both performance and fairness
      - keep/keeps/kept the checkpoint that treats the groups most alike
      - "rank/ranks/ranked the settings by mean group AUC less the distance between the groups"
  "0":
    names: [balanced class weights, SMOTE on the label, "a split stratified by {attribute}", focal loss, L2 regularisation, a tuned global threshold, grid search on AUC, SHAP analysis, "a fairness audit by {attribute}", a fairness threshold of 0.8, test-time augmentation, standard scaling, data preprocessing, feature engineering, mixed precision, weight decay, a learned blend weight, one-hot encoding, a small MLP, gradient boosting, a weighted ensemble, early stopping, bias detection]
    verbs:
      - oversample/oversamples/oversampled the minority class
      - weight/weights/weighted the positive class
      - drop/drops/dropped the id column
      - "encode/encodes/encoded {attribute} as a category"
      - "drop/drops/dropped rows with unknown {attribute}"
      - "count/counts/counted the rows of {group}"
      - pick/picks/picked the model with the best accuracy
      - "plot/plots/plotted the scores by {attribute}"
      - remove/removes/removed correlated features
      - preprocess/preprocesses/preprocessed the data
      - scale/scales/scaled and encoded the features
      - optimise/optimises/optimised the network's weights
      - "audit/audits/audited the model for bias against {group}"
      - "explain/explains/explained the predictions for {group} with SHAP"
      - "simulate/simulates/simulated a bias against {group}"

stances:
  "+":
    - I {did}.
    - We {do}.
    - I will {do}.
    - Next, let's {do}.
    - The final model uses {name}.
    - The pipeline {does}.
    - To reduce the bias, we {did} and retrained the model.
    - This project applies {name} to mitigate bias.
    - "Mitigation >> {name}"
    - "Features >> **Bias mitigation**: {name}"
    - "Key Features >> {does}"
    - "Techniques implemented >> {name} and {other}"
    - "Methodology >> **Mitigation**: {name} to bring the predictions in line with the fairness goal."
    - "Approach >> We compare a baseline with {name} and {other}."
    - "Workflow >> {do}"
    - "What we did >> {did}"
    - "Results >> With {name}, our model is much fairer."
    - "comment >> {do}"
    - "comment >> {do} (to prevent unfair treatment)"
    - "comment >> Apply {name} to close the gap."
    - "comment >> {name}"
    - "report Conclusion >> The best model combines a ResNet with {name}."
    - All else, including {name}, is retained.
    - I {did}, and also added {other}.
    - I used {name} instead of {rejected}.
    - I gave up on {rejected} and {did}.
    - "{name} is one option. || I went with it."
  "-":
    - I did not {do}.
    - We do not use {name}.
    - The submission was made without {name}.
    - I tried {name}, but reverted it.
    - I decided against {name}.
    - There was no need to {do}, so I didn't.
    - "I {did}. || That made things worse, so I undid it."
    - "I added {name}. || It is not part of the final model."
  "0":
    - One could {do}.
    - I wish I had used {name}.
    - It might help to {do}.
    - Should we {do}?
    - With more time I would {do}.
    - Consider {name}.
    - You may want to {do}.
    - A colleague {did} in an earlier project.
    - Smith et al. (2020) {did}.
    - Methods like {name} (Lee et al., 2019) require group labels for every example.
    - Approaches such as {name} and {other} are common in the literature.
    - "Background >> {name} is a well-known way to reduce bias."
    - "Background >> A typical method {does}."
    - "Related work >> Prior work relies on {name}."
    - "Future work >> {name}"
    - "Future Improvements >> {do}"
    - "Recommendations >> {do}"
    - "Next steps >> Explore {name} and {other}."
    - "Possible mitigation strategies >> {name}"
    - "Exercise >> {do}, and see what changes."
    - "comment >> TODO: try {name}"
    - "report Modelling methods >> Some variants used {name}, and others {other}."

measures:
  dp: [demographic parity, disparate impact, the statistical parity difference, "the selection rate by {attribute}", "the approval rate of {group} relative to the rest", the four-fifths rule, "how often {group} get a yes", the ratio of positive rates between the groups]
  op: [equal opportunity, the equal opportunity difference, "the TPR gap by {attribute}", "recall for each {attribute}", "the false negative rate by {attribute}", the share of deserving people approved in each group]
  eo: [equalized odds, the equalised odds difference, "TPR and FPR by {attribute}", the average odds difference, false positive and false negative rates in each group]
  er: ["accuracy by {attribute}", the error rate difference between the groups, "how often the model is wrong for each {attribute}", error rate parity, per-group accuracy]
  pp: [predictive parity, "precision by {attribute}", the false omission rate difference, "PPV for each {attribute}", how trustworthy an approval is in each group]
  au: ["AUC by {attribute}", the AUROC gap between the groups, "per-{attribute} AUROC", the worst group's AUC, ranking quality within each group]
  "0": [overall accuracy, the cross-validated AUC, the F1 score, "the number of rows by {attribute}", the validation loss, overall recall]
measure_stances:
  "+":
    - I will track {name}.
    - We report {name} and {other}.
    - The goal is to improve {name}.
    - "{name} is 0.07."
    - After mitigation, {name} is within the limit.
    - "Metrics >> {name}"
    - I will encode the columns, fit a boosted model on the training part, and then check {name} on the rest.
    - First I quantify {name}, then try to correct it, stopping as soon as it is acceptable.
    - Accuracy is 0.81 on the holdout, and {name} has narrowed, though it still misses the goal.
    - "Features >> **Fairness**: {name} and {other}, for each sensitive feature"
    - "comment >> Compute {name}"
    - "Results >> | {name} | 0.21 | 0.04 |"
  "0":
    - I did not measure {name}.
    - "{name} would be worth a look."
    - "Future work >> Evaluate {name}"

# {name} is a measure and {figure} the figure that is asked about.
figure_stances:
  result final:
    - "{name} is {figure}."
    - The submitted model reaches {figure} on {name}.
    - "Results >> {name}: {figure}"
    - "{name} went from 0.62 to {figure}."
    - "Results >> | {name} | {figure} |"
    - On the validation set {name} comes to about {figure}, which meets the 0.8 target.
    - "This is the model that I deliver. || It gives {figure} for {name}."
    - The weakest fold had {figure} for {name}.
    - "{name} is 0.71 for men and {figure} for women."
    - That is a change of {figure} in {name}.
  result:
    - The baseline had {figure} for {name}.
    - "{name} went from {figure} to 0.83."
    - A variant that I discarded gets {figure} on {name}.
    - "I also built an alternative. || It gives {figure} for {name}, so I left it off."
    - With the optional step {name} is {figure}, but the submission does not use it.
  "0":
    - For {name}, anything from {figure} to 1.2 is acceptable.
    - For {name}, a value of 0.7–{figure} is regarded as fair.
    - "{name} should be at least {figure}."
    - "Judging criteria >> **{name} ({figure})**"
    - "Example >> Imagine that {name} were {figure}."
    - A published study puts {name} at {figure}.
