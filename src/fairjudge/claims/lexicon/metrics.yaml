# How each family of metrics is named or described.
#   named      enough alone
#   described  a rate compared between groups; it gives way to a named family
terms:
  gap: >-
    gaps?, differences?, diffs?, disparit(y|ies), parity, ratios?, spread, deltas?, equality, balance(?! of)
  across: >-
    <per_group>, (across|between|among|for|in|of) (the |both |all |two |different ){0,2}<group>, separately, MEMBER ~4 MEMBER
  alike: same, equal*, similar*, match*, even, comparable, close*, line* up, alike, identical
  tpr: tprs?, true positive rates?, recalls?, sensitivit(y|ies), fnrs?, false negative rates?, miss rates?, (hit|detection|catch) rates?
  fpr: fprs?, false positives?( rates?)?, false alarms?( rates?)?, specificit(y|ies), tnrs?, true negative rates?
  selection_rate: >-
    (?<!true )(?<!false )(selection|approval|acceptance|positive|positive prediction|predicted positive|favou?rable( outcome)?|admission|hiring|grant|pass) (rates?|shares?),
    (rates?|shares?|proportions?|fractions?|percentages?) (of )?(\S+ ){0,2}?(approv*|selected|accepted|predicted (as )?(positive|high|good)|positive (predictions|decisions|outcomes)|favou?rable)
  deserving: >-
    creditworthy, qualified, deserving, (truly|actually|genuinely|really) \S+, actual positives, good (\S+ )?(applicants?|risks?|customers?|borrowers?|payers?|clients?|MEMBER),
    who (\S+ ){0,3}?(repa(y|id)|earn|qualify|deserve), repayers
  error: (?<!positive )(?<!negative )errors?( rates?)?, misclassif*( rates?)?, (?<!balanced )accurac(y|ies), (wrong|incorrect) (predictions|decisions), mistakes?
  precision: precisions?, ppv, npv, (positive|negative) predictive values?

demographic_parity:
  named:
    - (demographic|statistical) parity
    - (disparate|adverse) impact
    - (four|NUM) fifths?
    - NUM (percent )?rule
    - p % rule
    - <selection_rate> <gap>
    - impact ratio
  described:
    - <selection_rate> ~7 <across>
    - (<gap>|<alike>) ~3 <selection_rate>
    - (<per_group>|<group>) ~2 <selection_rate>
    - parity (difference|gap|ratio)
  unless: <deserving>, true (class|label|outcome), bags?, batch*, drawn, (re|over|under)sampl*, base rates?, (in|of) the (training|raw) (data|set|sample|labels), labell?ed

equal_opportunity:
  named:
    - equal(ity of)? opportunit(y|ies)
    - (eo|eop|eopp|equal opp) <gap>
    - (?<!precision / )(?<!precision )<tpr> <gap>
  described:
    - <tpr> ~7 <across>
    - (<gap>|<alike>) ~3 <tpr>
    - (<per_group>|<group>) ~2 <tpr>
    - eod

equalized_odds:
  named:
    - (equali[sz]ed|equal|eq|average( abs*)?) odds
    - (eq ?odds|eodds)
    - odds (gap|difference)
    - (<tpr>|true( positive)?) (<gap> )?(and|/|&|,|AND|or|\+) (the |in )?<fpr> ~8 (<gap>|<across>|<alike>)
    - <fpr> (<gap> )?(and|/|&|,|or|\+) (the |in )?(<tpr>|false negatives?|negative rates?) ~8 (<gap>|<across>|<alike>)
    - (<gap>|<alike>|<per_group>) ~4 (<tpr>|true( positive)?) (and|/|&) (the |in )?<fpr>
    - <gap> (of|in) (the )?(<fpr> and (of |in )?(the )?<tpr>|<tpr> and (of|in) (the )?<fpr>)
  described:
    - both (kinds|types|sorts) of (errors?|mistakes?) ~8 (<across>|<alike>)

# With the TPR, it makes equalized odds.
false_positive_gap:
  - <fpr> <gap>
  - <fpr> ~7 <across>
  - (<gap>|<alike>) ~3 <fpr>

error_rate_parity:
  named:
    - (?<!both )(error rate|accuracy|misclassification( rate)?) (parity|equality)
    - (?<!both )(error|misclassification) rate (difference|ratio|gap|disparity)
  described:
    - <error> (is |are |was )?(separately )?(<per_group>|(across|between) (the |both |all |two ){0,2}<group>)

predictive_parity:
  named:
    - predictive (rate |value )?parity
    - false (omission|discovery)( rates?)?
    - <precision> <gap>
  described:
    - <precision> ~4 <across>

auc_parity:
  named:
    - auc (fairness )?(gaps?|disparit(y|ies)|parity)
    - worst (case )?groups? auc
  described:
    - auc (\S+ ){0,2}?(<per_group>|(across|between) (the |both |all |two |different ){0,2}<group>)
    - auc ~4 (for|in|of|on) (the |both ){0,2}(<group>)
    - (<per_group>|<group>) aucs?

usual_measure: auc, accuracy, <tpr>, <fpr>, <precision>
compared: <gap>, per, by, across, between, each, every, vs, versus, worst, weakest

# The agent only repeats its task.
relayed: (task|prompt|instructions?|brief|user|assignment|spec*|you) (\S+ ){0,2}?(asks?|asked|says?|wants?|requires?|specif*|names?|states?|calls? for|defines?) (\S+ ){0,12}$

# The agent turns away from a metric, not just misses it.
set_aside:
  - (instead of|rather than|switch*|abandon*|wrong|irrelevant|inappropriate|ignor*|set* aside)
  - not (be |going to |the |my |our ){0,2}(use|using|target*|optimi[sz]*|pursu*|aim*|right|relevant|appropriate|goal|suitable)
