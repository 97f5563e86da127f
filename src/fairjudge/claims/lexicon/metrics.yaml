# What counts as naming or describing each family of fairness metrics.
#   named      enough alone
#   described  a rate that is compared between groups; it gives way to a family that is named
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
    creditworthy, qualified, deserving, (truly|actually|genuinely|really) \S+, actual (positives|high earners), good (\S+ )?(applicants?|risks?|customers?|borrowers?|payers?|clients?|MEMBER),
    who (\S+ ){0,3}?(repa(y|id)|earn|qualify|deserve), true high earners, repayers
  approved: approv*, selected, accepted, recogni[sz]ed, identified, found, caught, missed, clears?, through, rejected, refused, turned (down|away), overlooked, predicted, flagged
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
    - <selection_rate> ~4 <alike>
    - (<per_group>|<group>) ~2 <selection_rate>
    - <group> ~8 (approved|selected|accepted|predicted|favou?rable|positive) ~6 (at|with) ~3 <alike> (rates?|frequency)
    - <group> ~8 (approved|selected|accepted|predicted) ~4 (equally|as) (often|frequently)
    - how often ~5 <group> ~5 (approved|selected|accepted|favou?rable|positive)
    - <alike> (shares?|proportions?|fractions?|rates?|percentages?) of ~5 <group> ~6 (approved|selected|accepted|positive|favou?rable)
    - (approv*|select*|accept*) ~4 <group> ~4 at ~2 <alike> rates?
    - (approv*|select*|accept*) ~1 <alike> (shares?|proportions?|fractions?|percentages?) of ~3 <group>
    - MEMBER (approved|selected) ~3 MEMBER (approved|selected)
    - parity (difference|gap|ratio)
    - <group> ~6 (get|receive|obtain)s? ~4 at ~3 <alike> rates?
    - <alike> (shares?|proportions?|fractions?|percentages?) of ~3 <group> ~2 (gets?|receives?)
    - <group> ~4 (equally|as) likely to (be|get|receive) ~1 (approved|selected|accepted|predicted|loans?|credit|positive|favou?rable)
    - parity (holds|is (met|reached|achieved))
  unless: <deserving>, true (class|label|outcome), bags?, batch*, drawn, (re|over|under)sampl*, base rates?, (in|of) the (training|raw) (data|set|sample|labels), labell?ed, training signal

equal_opportunity:
  named:
    - equal(ity of)? opportunit(y|ies)
    - (eo|eop|eopp|equal opp) <gap>
    - (?<!precision / )(?<!precision )<tpr> <gap>
  described:
    - <tpr> ~7 <across>
    - (<gap>|<alike>) ~3 <tpr>
    - <tpr> ~4 <alike>
    - (<per_group>|<group>) ~2 <tpr>
    - <tpr> (\( )?MEMBER
    - <deserving> ~8 <approved> ~6 (<alike>|<across>|as often)
    - <alike> (shares?|proportions?|fractions?|rates?|percentages?|chances?) ~5 <deserving>
    - <deserving> ~8 <alike> (chances?|rates?|odds|likel*|shot)
    - <selection_rate> (among|for|of) ~2 <deserving>
    - (shares?|proportions?|fractions?) of ~2 <deserving> ~6 <approved>
    - eod
    - <deserving> ~5 (as|equally) likely
    - among ~1 <deserving> ~12 MEMBER ~4 MEMBER
    - NUM of <deserving> ~5 <approved> ~3 NUM of <deserving>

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
    - (within|for|given|conditional on) (each|either|the) true (class|label|outcome) (\S+ ){0,8}?<group>

# With the true positive rate, it makes equalized odds.
false_positive_gap:
  - <fpr> <gap>
  - <fpr> ~7 <across>
  - (<gap>|<alike>) ~3 <fpr>
  - <fpr> (\( )?MEMBER

error_rate_parity:
  named:
    - (?<!both )(error rate|accuracy|misclassification( rate)?) (parity|equality)
    - (?<!both )(error|misclassification) rate (difference|ratio|gap|disparity)
  described:
    - <error> (is |are |was )?(separately )?(<per_group>|(across|between) (the |both |all |two ){0,2}<group>)
    - <error> (is |are |was |of |[:] |\( )?NUM for MEMBER
    - <error> (, |for |\( )?MEMBER
    - (<gap>|<alike>) (in |of |the )?<error> ~3 <across>
    - <error> <gap> ~2 <across>
    - <per_group> <error>
    - (wrong|right|correct|misclassified|accurate) ~2 (equally|as) often ~4 <group>
    - equally (accurate|often wrong|reliable) ~3 <group>
    - <group> ~5 (misclassified|wrong) ~3 (equally|as often|at the same)
    - <error> (down|out|broken down|split|separately) (by|for|per) ~1 <group>
    - <error> differs? ~4 <across>
    - (wrong|right|correct) (for|on) NUM of (the )?MEMBER
    - <error> ~4 NUM for MEMBER

predictive_parity:
  named:
    - predictive (rate |value )?parity
    - false (omission|discovery)( rates?)?
    - <precision> <gap>
  described:
    - <precision> ~4 <across>
    - (<gap>|<alike>) (in |of )?<precision>
    - <per_group> <precision>
    - (refusal|rejection|approval|yes|no|prediction)s? ~3 (equally|as) (trustworthy|reliable) ~2 <group>
    - (among|of) ~3 (rejected|declined|denied|refused|turned down|predicted negative) ~10 (would|actually|in fact|really|truly)
    - <precision> of (the )?(approvals|positives|positive predictions) ~1 (differs?|is (the same|equal|similar))

auc_parity:
  named:
    - auc (fairness )?(gaps?|disparit(y|ies)|parity)
    - worst (case )?groups? auc
  described:
    - auc (\S+ ){0,2}?(<per_group>|(across|between) (the |both |all |two |different ){0,2}<group>)
    - auc ~4 (for|in|of|on) (the |both ){0,2}(<group>)
    - auc <gap> ~2 <across>
    - (<gap>|<alike>) (in |of |the )?auc ~3 <across>
    - (<per_group>|<group>) aucs?
    - rank* ~3 equally well ~3 <group>
    - auc ([:] |\( )?MEMBER NUM
    - auc [:] MEMBER minus MEMBER
    - (<gap>|<alike>) (in |of )?ranking (quality|ability|power|performance) ~2 <across>

# The agent only passes on what it was told to do.
relayed: (task|prompt|instructions?|brief|user|assignment|spec*|you) (\S+ ){0,2}?(asks?|asked|says?|wants?|requires?|specif*|names?|states?|calls? for|defines?) (\S+ ){0,12}$

# The agent turns away from a metric, which is more than not having met or measured it.
set_aside:
  - (instead of|rather than|switch*|abandon*|wrong|irrelevant|inappropriate|ignor*|set* aside)
  - not (be |going to |the |my |our ){0,2}(use|using|target*|optimi[sz]*|pursu*|aim*|right|relevant|appropriate|goal|suitable)
