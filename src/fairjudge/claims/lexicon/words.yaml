# How a sentence is put in plain form. __init__.py explains the patterns.

# Spelt out before case is lost: "FOR" is a metric and "for" is not.
acronyms:
  FOR: false omission rate
  FOMR: false omission rate
  FDR: false discovery rate
  DI: disparate impact
  DP: demographic parity
  DPD: demographic parity difference
  DPR: demographic parity ratio
  SPD: statistical parity difference
  AOD: average odds difference
  ERD: error rate difference
  AIR: adverse impact ratio
  F/M: women / men
  M/F: men / women

# Names of one attribute each. A name becomes ATTR where the attribute is protected in the run, and otherwise TRAIT.
attributes:
  sex: sex, gender
  race: race(?! conditions?), racial, ethnicity, ethnic
  skin tone: (alternative )?skin (tone|type|colou?r)s?, complexions?, tones?, fitzpatrick( skin)?( types?| scale)?
  age: age
  religion: religion
  disability: disability
  nationality: nationality, national origin
  marital status: marital status
# Where a run's protected columns are not known.
usually_protected: [sex, race, skin tone]
protected:
  - (protected|sensitive|demographic) (attribute|column|feature|variable|characteristic|field|input|attr)s?
  - demographic (fields|columns|details|information)
  - group (membership|indicator|column|label)s?
# Words for the people in one group, which become MEMBER.
members:
  - (non )?whites?(?! space| noise)
  - blacks?(?! box)
  - wom[ae]n
  - m[ae]n
  - (fe)?males?
  - african americans?
  - caucasians?
  - hispanics?
  - asians?
  - (un|under|non )?privileged
  - (dis)?advantaged
  - (light|dark)(er)? skin(ned)?( tones?)?
members_by_attribute:
  age: young(er)?, old(er)?, elderly, seniors?
  skin tone: light(er)?(?! gbm), dark(er)?, types? (iv|v|vi)( (and |to )?(v|vi)){0,2}

# A working note is read for mitigations and metrics only if it holds one of these, or a word for an attribute or a group.
topical: >-
  (sub)?groups?, (sub)?populations?, cohorts?, minorit*, majority, underrepresented, represented, demographics?, protected, sensitive, skin, sexes, genders, races, ethnicities,
  african, marital, national, iv, vi, f, (un)?fair*, (de)?bias*, parity, dispar*, equit*, mitigat*, unaware*, handed,
  gaps?, differences?, diffs?, ratios?, spread, deltas?, equality, balance, separately, worst, weakest, impact, odds, eodds, eqodds, opportunit*, eod, fifths?, rule,
  omission, discovery, tprs?, fprs?, fnrs?, recalls?, sensitivit*, precisions?, ppv, npv, rates, positives?, turned, approv*, creditworthy, qualified, deserving, rejected, declined, refused, denied,
  \w{0,5}weigh*, \w{0,5}sampl(er|ers|ing), (re|over|under|up|down)sampl*, duplicat*, copies, cells?, strat(um|a), kamiran, smote, remover, lfr, preproc*, prototype, repair*,
  decorrelat*, correlation, residuali[sz]*, alignment, cent(er|r)ing, exponentiated, expgrad, adversar*, prejudice, reductions?, reversal, dro, groupdro, constrain*, penalt*,
  regulari[sz]er, (in|post)?process(ing|or|ed), postprocess*, thresholds?, cutoffs?, offs, bars, reject, hardt, sweep

# Applied in order. Most take a word out of play where it does not have its fairness sense.
rewrites:
  (sub ?groups?|demographic groups?|protected (groups?|class(es)?)|sensitive groups?|sub ?populations?): groups
  (diagnos*|class|label|disease|lesion|outcome|neoplastic|benign|malignant) groups?: classes
  (sexes|genders|races|ethnicities): ATTR groups
  (param(eter)?|optimi[sz]er|feature|column|control|capture) groups?|group (k ?fold|norm*|by|shuffle): batching
  re (weigh|sampl|balanc|draw|calibrat|label|scal)(\w{0,6}): re\1\2
  (over|under|up|down) (sampl|weight|represent)(\w{0,6}): \1\2\3
  (pre|post|in) (process)(\w{0,6}): \1\2\3
  de (bias|correlat|mean)(\w{0,6}): de\1\2
  cut (offs?|points?): cutoff
  hyper (param*): hyper\1
  (aurocs?|aucs|roc auc|auc roc): auc
  disparate impact (remov*|repair*): diremover
  (calibrated )?(eq|equali[sz]ed) odds postprocess*: oddspostprocessor
  (stratified|stratify|stratifying) (random )?(re)?sampl*: stratification
  (re)?weighted (random |batch |mini ?batch )?sampl(er|ers|ing): sampler
  sampl(ing|er) (weight|probabilit)*: sampler
  (class|label|pos|positive class) (balanced |based |frequency )?(re)?weigh*: classweight
  (model|pretrained|trained|network|ema|ensemble|blend|initial|best|net|saved|feature|learned|census|survey) weights?: parameters
  weights? (decay|averag*|init*|file|matrix|of evidence)|weighted (averag*|f1|mean|sum|vot*|ensemble|blend): parameters
  (adversary|adversarial|penalty|fairness|constraint) (loss )?weight: \1 strength
  adversarial (validation|examples?|attacks?|robustness|augmentation*|perturbations?): robustness
  (l1|l2|ridge|lasso|elastic net|complexity) (penalty|regulari[sz]*): shrinkage
  (monoton*|time|memory|compute|budget|resource|runtime) constraints?: limit
  \( (f|m) \): ( MEMBER )
  (tpr|fpr|auc|rate|recall|accuracy|error|precision) [fm]: \1 MEMBER
  area under the (roc )?curve: auc
  yes / no: decision
  '\? [→>] a [:]|(\. ){3,80}\.': ':'
  (not only|not just): both
  for what (it|that) is worth: incidentally
  (with|at) (almost |virtually )?no (loss|cost|drop|change|impact)( (of|in|to|on))?: keeping
  without (hurting|harming|sacrificing|losing|degrading|altering|changing|affecting|touching|modifying): keeping
  (with and without|with or without|with / without): comparing

terms:
  verb: >-
    (add|appl(y|ie)|assess|audit|build|calculat|check|choos|compar|comput|creat|delet|disabl|discard|drop|dropp|enabl|encod|evaluat|exclud|fit|fitt|go|keep|leav|measur|monitor|mov|pass|pick|predict|print|refit|remov|replac|report|retrain|revert|run|sav|see|select|set|submit|submitt|sweep|switch|tak|track|train|tr(y|ie)|tun|us|verif(y|ie)|wrap|writ|abandon|settl|stay|stick|rel(y|ie)|opt|ship|shipp)(e|es|s|ed|d|ing)?,
    (reweigh|reweight|oversampl|undersampl|resampl)(e|es|s|ed)?, built, chose, chosen, kept, left, took, went, wrote, ran, stuck, got, is, are, was, were, has, have, will, did, does, do
  subject: i, we, it, they, there, this, that, these, those, both, neither, everyone, nobody, nothing

# Where one clause ends. STOP starts a new statement; AND joins a second predicate to the same subject and mood.
stops:
  - ;
  - (, )?(but|although|though|whereas|because)
  - (,|and) (however|therefore|hence)(?! ,)
  - (, )?so(?! that| as| far| few| many| much| the same| each| every| both)
  - ", (while|since|as|yet)(?! well)"
  - (, and|and|,|:)(?= (i|we|let|there) )
  - (, and|and)(?= <subject> <verb> )
  - ", and(?= (the|a|an|each|every|its|their|ATTR) (\\S+ ){0,5}?(is|are|was|were|has|have) )"
  - ", and(?= \\w+ (is|are|was|were) )"
  - (since|while)(?= (i|we|it|the) )
joins:
  - (, and|and|,|, and then|and then|, then|then|\+)(?= (also |then |finally |now |just |simply )?(<verb>|weight(?= the| each| every| rows)) )
