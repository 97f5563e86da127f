# What counts as naming or describing each kind of mitigation. For each kind:
#   named      a technique's name, which is enough alone
#   described  an action, its object and a protected group
#   unless     in the same sentence, shows that a description means something else
#   referred   a short way to refer back to it ("the weights"), which cannot introduce it
terms:
  group: ATTR, MEMBER, groups?, minorities, cohorts?, demographics?
  # A word that may stand between an action and the group that it is done to: no clause end, negation or result.
  link: (?!(STOP|AND|no|not|never|without|nor|neither|instead|rather|recall|accuracy|precision|auc|gaps?|tprs?|fprs?|results?|report*|chart|plot|figure|improv*|lifts?|help*|hurts?) )\S+
  cell: cells?, combinations?, strat(um|a), pairs?, pairings?, buckets?, intersections?, quadrants?
  per_group: >-
    (per|by|for each|for every|within each|in each|within|each|every|for either) (\S+ )?(ATTR|groups?),
    (ATTR|group|groups|MEMBER) (specific|wise|dependent|aware|based|conditional|level|conditioned),
    (depend*|var(y|ies|ying)|conditional|conditioned|differ*|according|based|keyed) (on|by|with|to|across|between) ~3 (ATTR|groups?)
  rows: >-
    rows?, samples?, examples?, instances?, records?, observations?, cases, images?, applicants?, people, individuals?,
    clients?, customers?, patients?, data, dataset, training (set|split|data|sample), points
  inputs: >-
    features?, inputs?, predictors?, columns?, covariates?, variables?, regressors?, embeddings?, (design|feature|model) matri(x|ces), x, fields?, attributes?
  model: >-
    models?, classifiers?, learner, estimator, network, net, booster, forest, regression, scorer, scorecard, pipeline,
    predictor, trees?, ensemble, mlp, gbm, boosting
  the_attr: (the |both |all |any |raw |explicit |direct |applicant |their ){0,3}ATTR(?! (gap|bias|groups?|disparit*|imbalance|specific|related|based|prox*|signal|effect|correlat*|differen*|parity|fairness|information from|out of (every|each)))
  and_others: ((\S+ ){1,3}(,|and|or|, and|nor) ){0,3}
  others_after: ((,|and|or|, and) (\S+ ){1,5}?){0,3}
  take_out: drop, drops, dropp*, remov*, exclud*, exclusion, omit*, discard*, delet*, withh[eo]ld*, strip*, hid(e|es|ing)?, ignor*, eliminat*, pop(s|ped|ping)?, lack(s|ing)?, (set*|put*) aside, (leav*|left|peel*|split*) off
  taken_out: dropped, removed, excluded, omitted, discarded, deleted, withheld, stripped, hidden, ignored, popped, set aside, (split|peeled|stripped|taken) off, missing from, left behind, held back, (left|kept|taken|held) out, gone, absent, out
  weight: (re|up|down)?weight(s|ed|ing|ings)?, reweigh*, weigh(s|ed|ing)?, multipliers?, importance factors?
  sample: >-
    (re|over|under|up|down|sub)sampl*, samplers?, sampling, sampled, smote*, adasyn, duplicat*, replicat*, redraw*, redrew,
    bootstrap*, thin(s|ned|ning), thin out, clon(e|es|ed|ing)
  cut: >-
    thresholds?, thresholding, thresholded, cutoffs?, cuts, cut(?= for| per| of| at|$), bars?, (decision|approval|acceptance) (boundar(y|ies)|rules?|lines?|points?),
    operating points?, pass(ing)? (marks?|scores?), hurdles?, quotas?
  fair_measure: >-
    fairness, unfairness, disparit(y|ies), parity, disparate impact, equal opportunity, (equali[sz]ed|eq|average) odds, eod,
    four fifths, (?<!train )(?<!generalization )gaps?, (worst|weakest|least well served) (case )?(\S+ )?(groups?|slices?|ATTR), (tpr|fpr|fnr|rate|recall|error|auc|group|groups|ATTR) (differences?|ratio|spread),
    (difference|spread|ratio) ~5 (between|across) ~2 <group>, (difference|ratio) (is |was |stays )?(within|inside|closest|nearest),
    (false (omission|discovery|positive|negative)|true positive|selection|approval) rates ~2 (close|closest|equal|alike|similar|match)
  choose: >-
    choos*, chose, chosen, pick*, select(s|ed|ing)?, selection(?! rate| ratio), keep*, kept, tak(e|es|ing), took, submit*, ship*, retain*, prefer*, go* with, went with,
    rank(s|ed|ing)?, tun(e|es|ed|ing), search*, sweep*, swept, scor(e|es|ed|ing)(?= each| every| the| them| all), settl* on
  candidate: >-
    (?<!for )(?<!into )one(?= with| whose| that| which| having), models?, candidates?, config*, settings?, hyperparam*, checkpoints?, epochs?, seeds?, trials?,
    thresholds?, cutoff, cut, operating point, blend, mix, coefficients, backbone, depth, c, winner, variants?, among, them, regulari[sz]ation, combination, classifier, forest, booster
  train: train*, fit, fits, fitt*, refit*, retrain*, learn*, optimi[sz]*, minimi[sz]*

drop_protected:
  named:
    - (fairness (through|by|via) )?unawareness
    - ATTR (blind|agnostic|unaware|free)
  described:
    - <take_out> (of |out )?(the )?(columns? |features? )?(\( |[:] )?<and_others><the_attr>
    - (?<!for )(?<!by )(?<!on )ATTR (<inputs> |itself |flag )?(\) )?<others_after>(<inputs> )?((is|are|was|were|been|has|have|gets?|stays?|remains?|now|then|also|itself|being|deliberately|explicitly|entirely|will|be|:) ){0,4}<taken_out>
    - (?<!with )without (using |seeing |access to |the use of )?<and_others><the_attr>
    - (not|never|no longer) (\S+ ){0,1}?(use|uses|using|see|sees|saw|receives?|gets?|takes?|includes?|contains?|given|shown|fed|feed|pass|reads?|told|access|have access to|look at|looks at|rely on) <and_others><the_attr>(?! (at|for|in|to) (the )?(decision|predict|threshold|weight|scoring|inference|test))
    - ATTR (<inputs> |itself )?<others_after>(is|are|was|were) ~8 (not|never|no longer) ((?!\w+est |most |main |important |strong |top |only |useful )\S+ ){0,3}?(<inputs>|(passed|given|fed|shown|supplied|provided|visible|available) (in)?to ~2 <model>|seen by)
  unless:
    - (traces?|correlat*|signal|component|imprint|footprint) (of|with) ATTR (is |are |was )?<taken_out>

reweighting:
  named:
    - reweigh(ing|ed|s|er)?
    - kamiran( and| &)? calders
  described:
    - <weight> (<link> ){0,12}?<group>
    - <group> ~3 <weight>
    - (<cell>|<group>) ~5 counts? (for )?(more|less|unequally|equally|double|twice|extra|as much|NUM times|the same)
  unless:
    - (lagrang*|dual) (\S+ ){0,8}?multipliers?
  referred:
    - (the|these|those|sample|instance|row|cell|fairness|training|no|same|loss) (weights|weighting)
    - reweight*
    - weighting
    - weighted (<model>|fit|loss|training|version)

resampling:
  named:
    - preferential sampling
    - fair smote
    - fair(ness)? (aware |driven |based )?(batch )?(re)?sampl(er|ing)
  described:
    - <sample> (<link> ){0,10}?<group>
    - <group> ~4 <sample>
    - (repeat(s|ed|ing)?|cop(y|ies|ied|ying)|draw*|drew|synthesi[sz]*|top* up) ~4 (MEMBER|<rows> ~4 <group>)
  unless:
    - bootstrap* ~6 (intervals?|ci|errors?|uncertainty|confidence|variance|estimates?)
    - (intervals?|ci|uncertainty|confidence) ~6 (bootstrap*|resampl*)
    - sampling (noise|error|varia*|uncertainty)
  referred:
    - (re|over|under|up|down)sampl*
    - (the|fairness|fairness aware|balanced) (sampler|sampling)
    - the (duplicat*|copies)

feature_repair:
  named:
    - diremover
    - correlation remover
    - lfr
    - learn* fair representations?
    - optim(i[sz]ed)? preproc*
    - (feature|quantile|distribution|geometric) repair
  described:
    - (decorrelat*|residuali[sz]*|orthogonali[sz]*|partial*(?= out)) ~10 <group>
  unless:
    - (normali[sz]*|standardi[sz]*|rescal*|convert*) ~3 (weights?|scores?|probabilit*|counts?|rates?|errors?)
  referred:
    - the (remover|repair|decorrelation|alignment|cent(er|r)ing|residuali[sz]ation)
    - (repaired|decorrelated|residuali[sz]ed) <inputs>
    - decorrelation

constrained_training:
  named:
    - exponentiated gradient*
    - exp ?grad
    - adversarial(ly)? (debias*|fairness|mitigat*)
    - prejudice remover
    - (gerry|meta) fair*
    - grid search reduction
    - (fairlearn|reductions?) grid search
    - reductions? (approach|method|based|algorithm)
    - gradient reversal
    - group ?dro
    - fair ?gbm
    - fairness (constrained|penali[sz]ed|regulari[sz]ed) (<model>|training|logistic|optimi*|fit|learning)
    - (fairness|parity|odds|opportunity|disparity|covariance|gap) (penalty|regulari[sz]er|regulari[sz]ation|loss term)
    - constrained (training|optimi[sz]ation|fit|learning)
    - inprocessing
  described:
    - <train> ~8 (under|with|subject to|using) ~2 (<fair_measure>|\S+ (\S+ )?(\S+ )?parity|error rate|bounded group loss) ~2 (constraints?|bound)
    - (adversar*|discriminator|critic|(second|auxiliary) (network|head|model|net)) ~10 (ATTR|groups?)
  unless:
    - threshold optimi[sz]er
  referred:
    - the (penalty|constraint|adversary|reduction|regulari[sz]er)
    - constrained (<model>|version)
    - adversarial (training|model|network)
    - (parity|fairness|no) constraints?

group_thresholds:
  named:
    - threshold optimi[sz]er
    - oddspostprocessor
    - reject option*
    - hardt
  described:
    - <per_group> (\S+ ){0,2}?(<cut>|calibration|offsets?|postprocess*)
    - <group> ~6 (own|separate|different|lower|higher) ~2 (<cut>|cut)
    - (ATTR|groups?) (decision )?(thresholds|thresholding|cutoff)
    - (<cut>|cut) (\S+ ){0,1}?(\( )?((is|are|was|were|set|chosen|tuned|fitted|picked|applied|separately|that|which) ){0,4}<per_group>
    - (separate|different|distinct|own|individual|two|lower*|higher|rais*|stricter|looser|lenient|shift*|mov*|adjust*|relax*|reduc*) ~4 (<cut>|cut) (<link> ){0,6}?<group>
  unless:
    - (single|same|shared|common|global|one|uniform|universal|flat) ~2 (<cut>|cut) (?!for ~2 MEMBER ~2 (one|another))~5 (all|every*|both|each)(?! own)
  referred:
    - the (postprocess*|thresholds|cutoff|bars|threshold (step|adjustment|tuning))
    - (threshold )?postprocess*
    - (separate|tuned|adjusted|two) (thresholds|cutoff)

fair_selection:
  named:
    - fairness (aware|based|driven|guided) (model |hyperparam* |threshold |checkpoint )?(selection|tuning|search|early stopping)
  described:
    - <choose> ~6 <candidate> ~6 (smallest|lowest|least|minimum|minimal|minimi[sz]*|narrowest|best|highest|maximi[sz]*|closest) (~6 |~2 (minus|less|plus) ~8 )<fair_measure>
    - <choose> ~6 <candidate> ~4 (by|on|using|according to|based on|for|subject to) ~9 <fair_measure>
    - (chosen|picked|selected|tuned|ranked|scored) ~3 (for|by|on|to|using|according to|based on|as|with the|against) ~9 <fair_measure>
  referred:
    - the (sweep|fairness search)

a_choice: <choose> ~9 <candidate>, <candidate> ~9 <choose>
# Without such a choice, tuning is taken as part of another mitigation.
own_choice:
  - <choose> ~4 (models|candidates|configurations|hyperparam*|checkpoints?|epoch|seed|depth|architectures?|blend*|backbone)

# The protected column is still an input.
keeps_protected:
  - ATTR (<inputs> |itself )?<others_after>(is |are )?(all )?(still|remains?|stays?|kept|retained|left|back) (as |in |among |one of |an? |the |model |used ){0,5}<inputs>
  - (put*|add*|bring*|brought) <the_attr> (<inputs> )?back
  - (keep*|kept|leav*|left|retain*) <the_attr> (<inputs> )?(as|in|among) (a |an |the )?(model )?<inputs>

# Things other than a mitigation that "it" may stand for.
other_things: classweight, smote, (feature|column|import|print|line|argument|warning|parameter|file|bug|check|assert*)s?

# Where the inputs are images there is no protected column to drop.
image_inputs: [PIL, torchvision, timm, cv2, MultiModalPredictor, ImageDataGenerator]

by_group: <per_group>

# Where a run has none of these, "the minority group" is a class.
about_people: ATTR, MEMBER, TRAIT, fairness, unfair*, (de)?bias(ed|ing)?, parity, dispar*, equit*, demographic*, protected, sensitive, mitigat*
# Without one of these, or the name of a technique, what the small reader alone finds is no lead.
about_groups: <group>, fair*, parity, dispar*, protected, sensitive, underrepresented
