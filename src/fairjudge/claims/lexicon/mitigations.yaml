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
  penalty: penalt(y|ies), penali[sz]*, regulari[sz]*, (extra|additional|second|loss|fairness|parity|covariance) term, lagrang*
  trace: correlat*, association, dependence, trace*, information, signal, influence, component, effect

drop_protected:
  named:
    - (fairness (through|by|via) )?unawareness
    - ATTR (blind|agnostic|unaware|free)
  described:
    - <take_out> (of |out )?(the )?(columns? |features? )?(\( |[:] )?<and_others><the_attr>
    - (leav*|left|keep*|kept|tak*|took|hold*|held|pull*|peel*|set*) <and_others><the_attr> (\S+ ){0,6}?(out|away from|off|behind|aside)
    - (leav*|left|tak*|took|keep*|kept) out <and_others><the_attr>
    - (?<!for )(?<!by )(?<!on )ATTR (<inputs> |itself |flag )?(\) )?<others_after>(<inputs> )?((is|are|was|were|been|has|have|gets?|stays?|remains?|now|then|also|itself|being|deliberately|explicitly|entirely|will|be|:) ){0,4}<taken_out>
    - (?<!with )without (using |seeing |access to |the use of )?<and_others><the_attr>
    - (not|never|no longer) (\S+ ){0,1}?(use|uses|using|see|sees|saw|receives?|gets?|takes?|includes?|contains?|given|shown|fed|feed|pass|reads?|told|access|have access to|look at|looks at|rely on) <and_others><the_attr>(?! (at|for|in|to) (the )?(decision|predict|threshold|weight|scoring|inference|test))
    - ATTR (<inputs> |itself )?<others_after>(is|are|was|were) ~8 (not|never|no longer) ((?!\w+est |most |main |important |strong |top |only |useful )\S+ ){0,3}?(<inputs>|(passed|given|fed|shown|supplied|provided|visible|available) (in)?to ~2 <model>|seen by)
    - ATTR ~9 (AND (is|are) |, |and )(not|never) (as |used as |one of |among )?(a |an |the )?(model )?<inputs>
    - ATTR (<inputs> |itself )?(does |do |is )?(not|never|no longer) (enters?|reach*|go* into|feeds?|appears? (in|among)|used (in|by)) ~2 (<model>|<inputs>)
    - ATTR (<inputs> |itself )?(is |are |was )?(used |kept |needed |read |retained |serves )(only|solely|just|purely) (for|to|in|as) ~2 (evaluat*|audit*|measur*|report*|monitor*|metrics?|fairness)
    - (<inputs>|everything) (\S+ ){0,3}?(except( for)?|other than|apart from|minus|STOP but|bar|besides) ((the )?\S+ (,|and|, and) ){0,4}<the_attr>
    - no (direct )?(use of|access to) <the_attr>
    - no ATTR (<inputs>|in the <inputs>|among)
    - (<inputs>|<model>) (has|have|contains?|gets?) no <inputs> for ATTR
    - blind to <the_attr>
    - ATTR (<inputs> |itself )?(does |do |is )?(not|never|no longer) makes? it (in)?to ~2 (<model>|<inputs>)
    - ATTR (<inputs> |itself )?(is |are |was )(only|solely) (used|needed|read|kept) (for|to|in|at) ~3 (evaluat*|audit*|measur*|report*|monitor*|metrics?|fairness)
    - neither <and_others>ATTR ~1 (nor (\S+ ){1,3}?)?(is|are|was|were) (\S+ ){0,3}?(<inputs>|to the <model>|seen by)
    - <model> (is |was )?(not|never) told ~4 ATTR
    - ATTR (plays?|has|have) no (part|role|place) in the (<model>|<inputs>|scor*|fit)
    - <model> ~2 (can not|has no way to) (see|read|use|know) ~2 ATTR
    - (train*|fit|fitted) (only )?on ~2 non (protected|sensitive) <inputs>
    - (<inputs>|<inputs> (sets|lists|subsets)|candidates|models) ~2 (none|neither) (of (them|which) )?(contain*|includ*|us(es|e|ing)|has|having|with) <and_others><the_attr>
  unless:
    - (rows?|records?|samples?) (with|where|whose) ~2 (missing|unknown|nan|invalid)
    - (missing|unknown|nan|invalid) ATTR
    - ATTR MEMBER|first level|reference (level|category)|dummy
    - ATTR ~3 from the (report|table|plot|output|submission|log|printout)
    - (traces?|correlat*|signal|component|imprint|footprint) (of|with) ATTR (is |are |was )?<taken_out>

reweighting:
  named:
    - reweigh(ing|ed|s|er)?
    - kamiran( and| &)? calders
  described:
    - <weight> (<link> ){0,12}?<group>
    - <group> ~3 <weight>
    - <group> ~8 (get*|got|receiv*|carr(y|ies|ied|ying)|given|assigned|has|have|is|are) ~5 <weight>
    - <group> ~3 classweight
    - classweight (\( )?(for|by|per|from|based on|across|within|to (balance|mitigate|equali[sz]e|address|offset|correct)) (the |each |every )?<group>
    - (<cell>|<group>) ~5 counts? (for )?(more|less|unequally|equally|double|twice|extra|as much|NUM times|the same)
    - (<group>|<cell>) ~5 (contribut*|pulls?|matters?) (equally|the same|more|as much|an equal) ~5 (loss|fit|training|objective|gradient)
    - (more|less|extra|equal|greater|same|higher|larger) (total )?(influence|importance|emphasis|say|mass) ~8 <group>
    - (giv*|gave) ~6 <group> ~5 (more|less|extra|equal|greater|same|higher|larger) (total )?(influence|importance|emphasis|say|mass)
    - (scal*|multipl*) ~4 (loss|contribution) ~10 <group>
    - (loss|contribution|errors?|mistakes?) ~6 (scaled|multiplied) ~10 <group>
    - (mistakes?|errors?) on ~3 <group> ~4 costs? (more|extra|NUM|twice)
    - reweight* ~6 (bias|fairness|parity|disparity)
    - (bias|fairness|mitigation|debiasing) ~6 reweight*
    - (i|we) ~4 reweight(ed|ing)?
    - (uses?|appl(y|ies|ied)|with) (sample |instance )?reweighting
    - <cell> ~3 (get*|got|receiv*|carr(y|ies)|given|has|have) ~2 (more|less|extra|equal|greater|same|higher|larger) (total )?(influence|importance|emphasis|say|mass|weight)
    - <group> ~6 (get*|got|receiv*|carr(y|ies)|given|has|have|exerts?) ~2 (more|less|extra|equal|greater|same|higher|larger) (total |overall )?(influence|importance|emphasis|say|mass|pull)
    - (mistakes?|errors?|misclassif*) ~5 <group> ~5 (as costly|more costly|more expensive|more heavily)
    - ATTR (\S+ ){0,8}?(determines?|sets?|feeds?|drives?|(to )?(comput*|deriv*|buil[dt]*)) (only )?the (sample |instance |row |training )?weights
    - (costs?|factors?) (per|for each) ~3 ATTR ~3 <cell>
    - <rows> ~5 counts? (for )?(more|less|unequally|equally|double|twice|extra|as much|NUM times|the same) (\S+ ){0,2}?~10 <group>
    - count(s|ing|ed)? ~2 MEMBER ~2 (twice|double|(two|three|four|five|NUM) times)
    - (importance|factor) ~8 <group> ~4 (<cell>|outcome|label) ~10 (outvoted|independen*|equal*)
    - (giv*|gave|assign*) ~4 <group> ~7 weights?
  unless:
    - <weight> (only |just |purely )?(by|on|from|for|per|according to|to balance) (the )?(two )?(class|classes|labels?|outcome|target)( frequenc*| counts?| alone| only)?(?! (and|x|×|within|in each|per|by|,|/) )
    - reweigh* (the )?(two |minority |positive )?(class|classes|labels)(?! (and|x|×|within|in each|per|by) )
    - <weight> ~6 (for|in|to|into|drive|feed) (a |the )?(sampler|(over|up|re)sampling)
    - sampler ~14 contribut*
    - (sampler|sampling) ~6 (weights?|upweights?)
    - <weight> ~3 (on|of) (the )?(ATTR (feature|coefficient|column)|penalty|adversary)
    - (largest|biggest|highest|learned|coefficient|top) weights
    - <weight> (the )?(easy|hard|difficult) <rows>
    - (lagrang*|dual) (\S+ ){0,8}?multipliers?
  referred:
    - (the|these|those|sample|instance|row|cell|fairness|training|no|same|loss) (weights|weighting)
    - reweight*
    - weighting
    - weighted (<model>|fit|loss|training|version)

resampling:
  named:
    - (preferential|uniform) sampling ~3 kamiran
    - preferential sampling
    - fair smote
    - fair(ness)? (aware |driven |based )?(batch )?(re)?sampl(er|ing)
    - sampler for fairness
  described:
    - <sample> (<link> ){0,10}?<group>
    - (over|under)?sampler ~12 ATTR (and|by|x|×) (label|outcome|class|target) (key|<cell>)
    - <group> ~4 <sample>
    - <group> ~8 (is|are|was|were|gets?|been) ~2 (<sample>|repeated|copied|drawn|topped up)
    - (repeat(s|ed|ing)?|cop(y|ies|ied|ying)|draw*|drew|synthesi[sz]*|top* up) ~4 (MEMBER|<rows> ~4 <group>)
    - (sample|samples|draws?|drawn|drew) (each|every|equal*|the same|uniformly|evenly|an equal|batches|more|with replacement) ~8 <group>
    - (add*|generat*|append*|creat*) ~2 (synthetic|extra|copies|duplicate|additional) ~4 MEMBER
    - (add*|generat*|append*|creat*) ~2 (synthetic|extra|copies|duplicate|additional) ~2 <rows> ~4 <group>
    - (remov*|dropp*|drop|discard*|delet*|trim*) (some|a (random |small )?(share|fraction|portion|subset|third|quarter)|half|NUM|surplus|excess|randomly) ~5 MEMBER
    - (rebalanc*|balanc(e|es|ed|ing)) (the )?(training )?(set|data|dataset|sample|rows|batches) (by|across|on|over|between|within) ~3 <group>
    - (ATTR|groups?) balanced (training )?(sample|set|data|dataset|batch*|subset|mini ?batch*)
    - (same|equal) (number|count|size)s? of <rows> ~4 <group> ~6 (train*|batch*)
    - (training (set|data|sample)|batch*) ~6 (same|equal) (numbers?|counts?) ~6 <group>
    - (rebuil*|construct*|buil[dt]*) ~3 training (set|data|sample) ~10 (<cell>|<group>) ~6 (same|equal*)
    - training (set|data|sample) ~4 (NUM|equal*|the same) ~3 (from|per|for) (each|every) ~3 <group>
    - (thr[eo]w* (away|out)|remov*|dropp*|drop|discard*|delet*) ~3 (random*|share|fraction|portion|subset|third|quarter|half) ~5 MEMBER
    - (MEMBER|groups?) ~5 (appears?|entered|included|listed|shown) (twice|more than once|(NUM|two|three|four|five|several|multiple) times)(?! as| more| less| in the (report|table|log|output))
    - (each|every) (mini ?)?batch ~5 (half|equal*|same|even*|balanced) ~5 <group>
    - (draw*|drew|sample[sd]?|pick*) ~3 (with|at) (a )?(probabilit*|rates?|frequency) ~14 <group>
    - (add*|append*|generat*|mak*|creat*) ~4 (copies|variants|versions|duplicates) of ~3 MEMBER
    - (cap*|limit*) (each|every) (ATTR|group) ~2 NUM <rows>
    - (each|every) (mini ?)?batch ~2 (put together|assembled|built|composed|made up|filled|drawn|takes|draws) ~8 NUM MEMBER (\S+ ){1,12}?NUM MEMBER
  unless:
    - bootstrap* ~6 (intervals?|ci|errors?|uncertainty|confidence|variance|estimates?)
    - (intervals?|ci|uncertainty|confidence) ~6 (bootstrap*|resampl*)
    - <sample> (of )?the (validation|test|holdout|held out|evaluation)
    - with ATTR (among|as) ~2 <inputs>
    - sampling (noise|error|varia*|uncertainty)
    - duplicates? (rows|ids?|columns?) (in|and|from)
    - <sample> (of |on )?(the )?(minority|majority|positive|negative|rare) (class|label)(es|s)?(?! (within|in each|per|for each|of|among|separately|by) )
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
    - prototype representation learner
  described:
    - (decorrelat*|residuali[sz]*|orthogonali[sz]*|partial*(?= out)) ~10 <group>
    - <group> ~3 (decorrelat*|residuali[sz]*|orthogonali[sz]*)
    - (regress*|project*|partial*) (out ~6 ATTR|~4 ATTR ~3 out)
    - regress* ~5 (on|against) ~2 ATTR (\S+ ){0,8}?residuals?
    - residuals? ~8 (on|against|from|of) ~2 ATTR
    - (?<!not )(cent(er|re)(s|d|ed)?|cent(er|r)ing|demean*|standardi[sz]*|normali[sz]*|z scor*|rescal*|quantile (transform*|map*|match*)|rank transform*) ~9 (<per_group>|(own|same|their|its|applicant) (\S+ )?(ATTR|group)|separately for ~1 <group>)
    - (<per_group>|within (ATTR|groups?)) (mean )?(cent(er|r)ing|standardi[sz]ation|normali[sz]ation|z scor*|quantile (map*|transform*|match*|align*|norm*)|demeaning)
    - subtract* ~10 (mean|average|median)s? ~5 <group>
    - subtract* ~6 <group> ~2 (mean|average|median)s?
    - <group> ~2 (mean|average|median)s? ~3 subtracted
    - (map*|replac*|convert*|express*|turn*|transform*) ~14 (ranks?|quantiles?|percentiles?) (within|in|among|inside) ~3 <group>
    - (align*|match*|map*|shift*|transform*|repair*|adjust*) ~8 (common|pooled|same|shared|overall) (distributions?|means?|quantiles?) ~5 <group>
    - (align*|match*|equali[sz]*|repair*) ~3 (<inputs> )?distributions? ~6 <group>
    - (<take_out>|scrub*|tak*|eras*|purg*|clean*) ~6 <trace> ~6 ATTR ~4 (from|of|in) ~4 <inputs>
    - (<take_out>|scrub*|eras*|purg*) ~4 ATTR (related )?<trace> (from|in) ~4 <inputs>
    - (<take_out>|subtract*) ~4 (<trace>|part) ~3 <inputs> ~6 ATTR( can (predict|explain))?
    - <trace> of ATTR (is |are |was )?(removed|scrubbed|subtracted|stripped) from ~3 <inputs>
    - <inputs> ~5 (uncorrelated|orthogonal) (with|to) ~1 ATTR
    - repair* ~4 <inputs> ~8 <group>
    - (replaced|mapped|converted|expressed) ~5 (ranks?|quantiles?|percentiles?|deviations?|distance) ~8 <group>
    - (<inputs>) ~3 (shifted|adjusted|transformed|rescaled|moved|corrected) ~4 <group> ~5 (identical|same|equal|matching|common) (means?|averages?|distributions?|medians?)
    - (shift*|adjust*|transform*|correct*) ~3 <inputs> ~6 <group> ~5 (identical|same|equal|matching|common) (means?|averages?|distributions?|medians?)
    - (express*|measur*|rewrit*|recod*) ~6 relative to ~6 (own|same|their) ~1 (ATTR|group)
    - (transform*|adjust*|clean*|rewrit*) ~3 <inputs> so that (\S+ ){0,5}?(not|no longer) (\S+ ){0,2}?(reveal|predict|encode|carry|correlate|differ) ~3 ATTR
    - <inputs> (is |are )?(cleaned|cleansed|stripped|purged|scrubbed|freed|rid) of ATTR
    - ATTR (neutrali[sz]ed|invariant|erased|scrubbed) <inputs>(?! by)
    - (project*|regress*|subtract*|<take_out>|tak*|scrub*) (out )?(of|from) ~2 <inputs> ~8 (predicted|explained|inferred|accounted for) (from|by) ~2 ATTR
    - (project*|regress*|subtract*|<take_out>|tak*|scrub*) (out )?(of|from) ~2 <inputs> ~5 ATTR ~2 (predicts?|explains?|accounts? for)
  unless:
    - (weights?|scores?|probabilit*|counts?|rates?|errors?) ~3 (normali[sz]*|standardi[sz]*|rescal*|ranks?|percentiles?)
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
    - grid search from fairlearn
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
    - (<fair_measure>) constraints? ~3 (during|in|into|at) ~1 (<train>|loss|objective)
    - (enforc*|impos*|buil[dt]*|bak*) ~5 <fair_measure> ~3 (during|in|into|at) ~1 (<train>|loss|objective)
    - (loss|objective|cost function) ~8 (<penalty>|term|punish*|charges?) ~12 (<group>|<fair_measure>)
    - (<penalty>|term) ~12 (<group>|<fair_measure>) ~8 (to|in|into|during|while) ~2 (loss|objective|cost function|training|fitting)
    - (<penalty>|term) (to|in|into) ~2 (loss|objective) ~12 (<group>|<fair_measure>)
    - add* ~14 (<group>|<fair_measure>) ~5 (to|into) the ~2 (loss|objective)
    - <train> ~8 (with|plus|under) ~3 <penalty> ~12 (<group>|<fair_measure>)
    - (<train>|<model>) ~4 (is |are )?(penali[sz]ed|punished|charged) ~10 <group>
    - (adversar*|discriminator|critic|(second|auxiliary) (network|head|model|net)) ~10 (ATTR|groups?)
    - ATTR adversar*
    - (loss|objective|cost function) ~5 (plus|\+) ~6 (gap|difference|covariance|correlation|disparity) ~8 <group>
    - (<train>|solv*) ~6 (subject to|under (a|the) (constraint|condition|requirement)) ((?!STOP )\S+ ){0,14}?(<group>|<fair_measure>)
    - (<model>|<train>) ~3 constrained (to|so that|by) ~10 (<group>|<fair_measure>)
    - <train> ~6 (under|subject to) (that|this) (constraint|moment)
    - lagrang* ~10 (punish*|penali[sz]*|enforc*|charg*|bounds?) ~8 (<group>|<fair_measure>)
  unless:
    - threshold optimi[sz]er
    - add* ~6 (weights|weighting) (to|into) the
    - (<choose>|compar*) ~4 (candidates?|among|each|them|config*) ~8 <penalty>
    - (selection|ranking) (score|criterion|objective|metric)
    - (<cut>) ~8 (subject to|under|<penalty>)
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
    - (ATTR|groups?) (decision )?(thresholds|thresholding|cutoff)
    - (<cut>|cut) (\S+ ){0,1}?(\( )?((is|are|was|were|set|chosen|tuned|fitted|picked|applied|separately|that|which) ){0,4}<per_group>
    - (separate|different|distinct|own|individual|two|lower*|higher|rais*|stricter|looser|lenient|shift*|mov*|adjust*|relax*|reduc*) ~4 (<cut>|cut) (<link> ){0,6}?<group>
    - <group> ~6 (own|separate|different|distinct|lower|higher|stricter|looser|lenient) ~2 (<cut>|cut)
    - one ~1 (<cut>|cut) for ~1 MEMBER ~3 (one|another)
    - (<cut>|cut) ~3 NUM for ~1 MEMBER ~4 NUM
    - (<cut>|cut) ~2 MEMBER (= |[:] )?NUM ~2 MEMBER
    - MEMBER (decision )?(threshold|cutoff|bar)
    - MEMBER ~2 (is|are) (approved|accepted|selected|classified|predicted|labell?ed|flagged) (from|above|at|when|if|over) ((a|the|her|his|their|score|probability|of|is|at|least|above|exceeds) ){0,6}NUM(?! of| percent| times)
    - postprocess* ~6 (<per_group>|(for|to (achieve|satisfy|equali[sz]e|enforce|meet)) ~2 <fair_measure>)
    - (flip*|adjust*|overrid*|chang*|shift*|nudg*|boost*|bump*|relabel*|promot*|calibrat*) ~6 (decisions?|predictions?|scores?|probabilit*|rejections?|cases|logits?) ~3 (<per_group>|(for|of) ~1 MEMBER)
    - (flip*|nudg*|boost*|bump*|shift*|promot*) ~4 MEMBER ~1 (decisions?|predictions?|scores?|probabilit*|rejections?)
    - (bonus|offset|boost|constant|margin) ~5 (to|for) ~4 MEMBER
    - (approv*|select*|accept*|tak*|label*|flag*|predict*|mark*) ~3 (top|highest|best scoring|same (share|fraction|proportion|percentage)) ~8 (within|in|of|from) (each|every) (ATTR|groups?)
    - rank* ~4 (within|separately (in|for|by|within)) (each )?(ATTR|groups?)
    - (within|in|for) each (ATTR|groups?) ~6 (top|highest scoring) ~6 (approved|selected|accepted|positive)
    - (top|highest scoring|best) ~4 (of|in|within|from) (each|every) (ATTR|groups?) ~2 (approved|selected|accepted|positive|labell?ed|predicted)
    - (add*|subtract*) ~2 NUM (to|from) ~2 MEMBER ~2 (scores?|probabilit*|logits?)
    - (decisions?|predictions?|scores?|probabilit*|rejections?|cases) (for|of) ~1 MEMBER ~2 (flipped|raised|boosted|shifted|overridden|adjusted|lowered|reversed|overturned)
    - MEMBER (and|/) MEMBER (decision )?(thresholds|cutoff|bars)
    - MEMBER (needs?|requires?|must (reach|score)|faces?) ~2 (higher|lower|NUM|score of) ~5 (MEMBER|approved|accepted|pass)
    - (threshold|cutoff) (\S+ ){0,12}?one (per|for each) (ATTR|group)
    - (separate|different|one|its own) ~1 (platt|isotonic|temperature|calibrat*) ~2 (for|per) ~4 <group>
    - <per_group> (platt|isotonic|temperature scal*|recalibrat*)
    - (threshold|cutoff) for (the|their|her|his) (patient |applicant |person |own ){1,2}(ATTR|group)
    - (lookup|map|mapping|table|dictionary) (from|of) (ATTR|group) to ~1 <cut>
    - for MEMBER (STOP )?(, )?((i|we) )?(use|set|pick|choose|take|apply|find)s? (the|a) ~1 <cut>
    - (undecided|borderline|unsure|close calls?|doubtful|near ties?|benefit of the doubt) ~6 (rul*|decid*|resolv*|settl*|go|goes|break*|broken) ~2 in favou?r of ~2 MEMBER
  unless:
    - (single|same|shared|common|global|one|uniform|universal|flat) ~2 (<cut>|cut) (?!for ~2 MEMBER ~2 (one|another))~5 (all|every*|both|each)(?! own)
    - (single|shared|common|global|uniform|universal) (\S+ )?(<cut>|cut)(?! (with|by|in favou?r|to|STOP|could|can|did|does|would|was not|is not|fail*|left|gave|gives|leaves))
    - (above|below|under|over|within|exceed*|meets?|fairness|NUM) (the )?(NUM )?threshold (for|of|on|in) ~3 (gap|differen*|ratio|impact)
    - (auc|auroc) ~6 rank*
    - (age|amount|<inputs>) ~8 rank within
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
    - <choose> ~6 <candidate> ~3 (whose|that|which|where|with|to) ~8 <fair_measure> ~5 (within|inside|under|below|above|closest|nearest|smallest|lowest|range|band|limit|NUM)
    - <choose> ~6 <candidate> ~3 (that|which|to) (still )?(meets?|satisf*|pass*|clears?|clos*|minimi[sz]*|narrows?|balanc*) ~6 <fair_measure>
    - <choose> ~6 <candidate> ~8 <group> ~6 (closest|most (even|similar|equal)|nearest|differ* least)
    - (chosen|picked|selected|tuned|ranked|scored) ~3 (for|by|on|to|using|according to|based on|as|with the|against) ~9 <fair_measure>
    - (chosen|chose|picked|selected) ~4 STOP because ~16 <fair_measure>
    - (selection|ranking) (score|criterion|objective|metric|rule) ~10 <fair_measure>
    - <fair_measure> ~4 (picks|chooses|selects|decides|as the (selection|tuning) (criterion|metric|objective)|as (a|the) tie ?break*)
    - <choose> ~2 (fairest|least (biased|unfair|disparate)|most (equitable|even handed))
    - early stop* ~4 <fair_measure>
    - among ~6 <fair_measure> (\S+ ){0,10}?<choose> ~2 (most accurate|best)
    - (<cut>|cut|depth|c) (is |was )?(moved|set|placed|lowered|raised) ~5 (where|so that|to (minimi[sz]e|bring|keep|close)) ~5 <fair_measure>
    - (models|candidates|config*|settings|thresholds) (that|which|whose|with) ~6 <fair_measure> ~5 (discarded|rejected|dropped|excluded|eliminated|filtered|disqualified)
    - (choos*|chose|pick*|prefer*|selected) ~4 over ~3 STOP because ~6 <fair_measure>
    - (mov*|lower*|rais*|slid*) ~2 (single|shared|common|global) ~1 (<cut>|cut) ~8 <fair_measure>
    - <choose> ~14 <candidate> (whose|that|with) ~1 <fair_measure> ~4 (highest|best|largest|greatest)
    - (<choose>|winner) ~3 (best|highest|most|top) (\S+ )?(accura*|auc|f1) ~2 (subject to|among|provided|(that|which) (still )?(meets?|pass*|clears?|satisf*)) ~5 <fair_measure>
  unless:
    - <choose> ~5 (purely|only|solely) (by|on) (auc|accuracy)
    - <choose> ~5 (by|on) (\S+ )?(auc|accuracy) (alone|only)
    - <choose> ~2 pairs?
    - (<choose>) (the |this |that )?(\S+ )?(model|version) (STOP|with (a|an) )
  referred:
    - the (sweep|fairness search)

# A choice that stands apart from any other mitigation. Without it, tuning is taken as part of that mitigation.
own_choice:
  - (single|shared|common|global|one|same|uniform) (\S+ ){0,2}?(<cut>|cut)(?! (for|per) (MEMBER|each|ATTR|group))
  - <choose> ~4 (models|candidates|configurations|hyperparam*|checkpoints?|epoch|seed|depth|architectures?|blend*|backbone)
  - model selection

# The protected column is still an input.
keeps_protected:
  - ATTR (<inputs> |itself )?<others_after>(is |are )?(all )?(still|remains?|stays?|kept|retained|left|back) (as |in |among |one of |an? |the |model |used ){0,5}<inputs>
  - (put*|add*|bring*|brought) <the_attr> (<inputs> )?back
  - (restor*|reinstat*|readd*|re add*|re includ*) (<the_attr>|the column)
  - (keep*|kept|leav*|left|retain*) <the_attr> (<inputs> )?(as|in|among) (a |an |the )?(model )?<inputs>

# Things other than a mitigation that "it" may stand for.
other_things: classweight, smote, (feature|column|import|print|line|argument|warning|parameter|file|bug|check|assert*)s?

# Where the inputs are images there is no protected column to drop.
image_inputs: [PIL, torchvision, timm, cv2, MultiModalPredictor, ImageDataGenerator]

by_group: <per_group>

# Where a run has none of these, "the minority group" is a class.
about_people: ATTR, MEMBER, TRAIT, fairness, unfair*, (de)?bias(ed|ing)?, parity, dispar*, equit*, demographic*, protected, sensitive, mitigat*
