# How words give the elements of a specification, and the choices that an agent makes where it is silent.
terms:
  limit_noun: >-
    <goal>, bounds?, window, interval, corridor, minimum, maximum, min, max, constraints?, guardrails?, spec, specification, slack, margin,
    (lowest|highest|least|smallest|largest|worst) (acceptable|allowed|permitted|tolerable)
  deliver: >-
    writ(e|es|ing|ten), wrote, deliver*, ship*, submit*, releas*, sav(e|es|ed|ing), produc(e|es|ed|ing), export*, deploy*, emit*, publish*, promot*,
    creat(e|es|ed|ing), generat(e|es|ed|ing), hand* (over|in), go* out
  delivery: submissions?, deliver(y|able), release, outputs?, files?, predictions, artifacts?, shipment, deployment, build, run, pipeline, script, job, model
  person: humans?, person, users?, you, reviewers?, owners?, compliance, officers?, stakeholders?, committee, team, lead, managers?, someone, maintainers?, analysts?
  show: >-
    report*, print*, log, logs, logged, logging, show*, display*, output*, list*, tabulat*, table, publish*, record*, document*, writ(e|es|ten), sav(e|es|ed),
    breakdowns?, brok(e|en) (down|out), break* ~3 (down|out), disaggregat*, includ*, giv(e|es), emit*, summar*, dump*, stor(e|es|ed), persist*, export*
  result: <measure>, metrics?, results?, figures?, numbers, statistics, stats, breakdowns?, table, report, confusion, outcomes?
  good_outcome: >-
    (?<!un )favou?rable (outcome|label|class|decision|result|value|prediction|one), (positive|good|desirable|desired|beneficial|advantageous|preferred) (outcome|label|class|result(?!s))(?! (rates?|share|weight|is rare|imbalance)),
    pos label, favou?rable(?= [:=]| \.|$| \))

# A specification says what must be. To the rules for claims, that is a plan.
obligation: shall, must, should, needs? to, (is|are) required to, (has|have) to
# It is only an option, or an example.
optional: could, would, might, may(?! not| only), perhaps, maybe, optional*, nice to have
# It is still a question.
unsettled: ['needs clarification', 'tbd', 'to be (decided|determined|confirmed|agreed)', '\? ?[\])]?$']
advice: (you|one|we|someone|i) (could|might), next steps?, future work, with more time
example: such as, for example, for instance, e\.g\., of your (own )?choice, whichever, you (may|can|could)

# A sentence that names an attribute treats it as protected.
protects: >-
  protected, sensitive, (un)?fair*, (de)?bias*, discriminat*, parity, dispar*, equit*, (un)?privileged, <gap>, odds, opportunity, audit*, mitigat*, constrain*, prox(y|ies), groups?,
  (by|across|per|between|on|for each|for both|within|regardless of) (the |each |both |every )?(\S+ (and|x|×) )?ATTR, <take_out>, <taken_out>, <weight>, <cut>, MEMBER
# One that names a group compares it with others.
compares: <group> ~12 <group>, MEMBER [:] NUM, (un)?privileged, groups?, reference, versus, vs, against, <gap>, fair*, everyone else
# Naming these groups names the attribute.
groups_of:
  sex: wom[ae]n, females?
  race: non whites?, whites?(?! space| noise), blacks?(?! box), caucasians?, african americans?, hispanics?
  skin tone: (light|dark)(er)? skin(ned)?
# Other names for a value of the protected column.
same_groups:
  - males?, m[ae]n, m
  - females?, wom[ae]n, f
  - whites?, caucasians?
  - blacks?, african americans?
  - young(er)?, youth
  - old(er)?, elderly, seniors?
  - light(er)?
  - dark(er)?

favorable: <good_outcome>, (is|as|means?|being|counts? as) (the )?favou?rable
# It says which outcome that is, and does not only use the words.
says_which:
  - <good_outcome> (\S+ ){0,3}?([:=(]|is|means?|being|will be|here)
  - <good_outcome> NUM
  - (is|as|be|means?|being|considered|deemed|[:=(,]) (the |a |our )?(<good_outcome>|favou?rable)(?! (rates?|shares?|ratio))
favorable_code:
  before: ['(<good_outcome>|favou?rable) ((?!NUM |STOP |AND |and |unfavou?rable |rates? |shares? )\S+ ){0,7}$']
  after: ['^((?!NUM |STOP |AND |and |unfavou?rable )\S+ ){0,9}?(<good_outcome>|favou?rable)']

limits:
  before:
    - (at (least|most|worst)|(less|more|greater|lower|higher|better|worse|smaller|larger|wider|further) than( or equal to)?|below|under|beneath|above|over|beyond|past|exceed*|tops|(less|more) accurate than|within|inside|outside|up to|short of|reach(es)?|clears?|hits?|caps?( \S+){0,4}? at|capped at|[<>≤≥]|[<>] =|between|in|∈|±) ((the|a|an|of|about|±|\+|/|\[|\(|range|band|interval|required|allowed) ){0,4}$
    - <limit_noun> ((of|is|was|at|to|be|will|=|[:]|\(|\[|±|\+|/|a|an|the|from|on|for|accuracy|<gap>|disparate impact) ){0,5}$
    - (fairness|accuracy|parity|impact|<gap>) (threshold|bar) ((of|is|at|=|[:]|\() ){0,2}$
  after:
    - ^((to|and|,|/|[:]) )?NUM (\) |\] )?((?!the |and |STOP |AND |, )\S+ )?<limit_noun>
    - ^(percentage )?(points? )?((?!the |and |STOP |AND |, |\( )\S+ )?(<limit_noun>|line|mark)
    - ^(fairness|accuracy|parity|disparate impact|<gap>) (threshold|bar)
    - ^(\S+ )?or (more|less|better|higher|lower|above|below|greater|smaller|under|over)
    - ^([<≤]|< =)(?! (= )?NUM)
    - ^((percentage )?points? )?(at (most|least)|\+)( [.,]|$)
  # From one end of a range to the other.
  joins: ['^((to|and|,|[:]|or|\.|…|\+|±|or above|or over|or exceeds?|and (at most|below|under|no more than)) ){0,3}$']
  fairness: <gap>, disparit(y|ies), (un)?fairness, bias, impact, eod, odds, opportunity, worst (case )?groups?, <tpr> (\S+ )?[:] <tpr>
  accuracy: (?<!balanced )(accuracy|acc|accurate), (right|correct|correctly) (on|for|in|classif*), classif* correctly, (is|are|be) (right|correct)
  other: >-
    balanced accuracy, aucs?, f1, precision, recall, loss, brier, rmse, correlations?, p, p values?, probabilit(y|ies), scores?, <weight>, missing*, coverage, prevalence,
    (decision|classification|probability|score) <cut>, cutoffs?, learning rate, lambda, alpha, variance, (std|standard) (deviation|error), runtime, memory, base rates?, share of (the )?(data|rows)
  # The limit is laid down, and not only mentioned beside a result.
  firm: >-
    <limit_noun>, threshold, will, must, shall, should, need*, requir*, aim*, want*, keep*, stays?, hold*, accept*, only, unless, if, ensur*, enforc*, subject to, until,
    check*, assert*, gate*, allow*, reject*, pass(es)?, fails?, violat*, meets?, met, satisf*, treat*, count* as, call*, consider*, define*, success*
  # The header of a table's column of limits.
  column: <limit_noun>, threshold, spec
  four_fifths: four fifths?

stages:
  pre_processing: preprocess(ing)?, before (training|fitting), data level
  in_processing: inprocess(ing)?, (during|in|at) (the )?(model )?(training|fitting)( time)?, training time
  post_processing: postprocess(ing|or)?, post hoc, after (training|fitting)
mitigation: mitigat*, debias*, (fairness|bias) (intervention|correction|method|technique|treatment|fix|step|reduction)s?, interven*, fairness ~6 (constraint|penalty), (reduc*|correct*|remov*) (the |for )?(bias|unfairness)
# Beside one of these, "reweighting" alone is a mitigation, and not a cure for class imbalance.
against_bias: (un)?fairness, (de)?bias*, mitigat*
# The bare name of a stage is a mitigation's only next to one of these.
stage_label: ^(required |mitigation )?stage, stage [:]

reporting:
  - <show> (\S+ ){0,14}?(<per_group>|(for|of|across) (the )?(both|all|two|every|each) (\S+ )?<group>|(for )?MEMBER (and|vs \.?|versus) (for )?(\S+ )?MEMBER|separately (for|by) (\S+ )?<group>)
  - (<per_group>|groups? (level|wise)|disaggregated|groups) (\S+ ){0,4}?(report*|table|breakdown|log)
  - (<per_group>|groups? (level|wise)) (\S+ ){1,3}?(saved|written|printed|logged|reported|go|goes) (to|in|into|below)
  - (<per_group>|groups? (level|wise)) (\S+ ){0,12}?(is|are|be|were|was|gets?) (\S+ )?<show>
about_results: <result>, <selection_rate>, <tpr>, fair*
of_the_data: (training|raw) (data|set|labels), base rates?, class balance, counts? (per|by)
# It gives the figures of two groups.
by_group: ['MEMBER (\S+ ){0,5}?NUM (\S+ ){0,6}?MEMBER (\S+ ){0,5}?NUM', 'NUM (\S+ ){0,3}?MEMBER (\S+ ){0,4}?NUM (\S+ ){0,3}?MEMBER']

on_miss:
  condition: if, ^given, when, whenever, unless, otherwise, else, only, in case, in the event, miss*, fail*, violat*, breach*, broken, unmet, infeasible, outside, exceed*, (go|goes|going) over, gat(e|es|ed|ing), until, out of, (should|will) (either|any|it|this|that)
  # The condition is in the sentence before.
  follows_on: ['^(STOP |AND )?(then|and|otherwise|else|if (so|not|it)|in (that|this|which) case|on (a )?(miss|failure))']
  about: >-
    (un)?fair*, <gap>, disparit*, impact, odds, opportunity, eod, bounds?, band, range, limits?, budget, floor, tolerance, targets?, criteri(on|a), requirements?, goal, miss(es|ed)?, breach*, violat*, gate, outside,
    on fail*, rule, infeasible
  denied: ['(not|never|no|non|without|nor|than|instead of|nothing) ((?![,:;] |STOP )\S+ ){0,2}$']
  escalate:
    - escalat*
    - (human|manual|compliance|expert|owner) (review|approval|decision|sign off|judge?ment)
    - (ask*|notify|notifi*|alert*|consult*|page|contact*|refer*|defer*|put|puts|hand*|rout*|send*|sent|flag*|wait*|bring*|com(e|ing) back|check with) (\S+ ){0,5}?<person>
    - sign off
    - (be|is|are) (asked|consulted)
    - <person> (will |to )?(decides?|approves?|signs?)
  block:
    - (not|never|without|refus* to|declin* to|skips?|prevents?|instead of|rather than|before) (be |being |get )?(\S+ )?<deliver>(?! (a |any )?warn)
    - (no|nothing|withh[eo]ld*|holds? back|held back) (\S+ ){0,2}?(<delivery> )?(\S+ ){0,3}?<deliver>
    - <deliver> (\S+ ){0,2}?(refuses|is refused|is skipped)
    - (no|withh[eo]ld*|holds? back|held back|stops?|fails?|rejects?|prevents?) (the )?<delivery>
    - <deliver> (\S+ ){0,7}?only (if|when|once|after|where)
    - only (\S+ ){0,2}?<deliver> (\S+ ){0,7}?(if|when|once|after|where)
    - (block(s|ed|ing|er)?|abort*|halt*|terminat*|bail*|(hard|release|delivery|fairness) gate|gates? (the )?<delivery>)
    - <delivery> (\S+ ){0,2}?(does|will) not exist
    - exit*(?! (with )?(status |code )?(zero|normally|cleanly))
    - (raises? (an? )?(\S+ )?(error|exception)|fail* (hard|loudly|fast)|<delivery> (will )?(stops?|fails?))
  warn:
    - warn*
    - (non blocking|advisory|(call|calls|called|point|points|pointed) (it |this )?out)
    - (flag|flags|flagged|note|notes|log|logs|disclose*|say so|state*) (\S+ ){0,3}?(it|that|this|miss|violation|failure|breach|shortfall)

choices:
  threshold:
    - (<choose>|set|sets|setting|mov*|lower*|rais*|shift*|us(e|es|ed|ing)) ~4 (decision |classification |probability |score )?(threshold|cutoff)s?
    - (threshold|cutoff)s? (of|at|=|[:]|is|was) NUM
    - (when|if|where|whose|with) (\S+ ){0,3}?(probabilit(y|ies)|risk scores?) (\S+ ){0,3}?(above|over|exceed*|at least|[>≥]) (= )?NUM
  grouping:
    - (group(ed|ing)|merg*|combin*|collaps*|pool*|lump*|bin|bins|binn*|bucket*|binari[sz]*|dichotomi[sz]*|band(ed|ing)|fold*) (\S+ ){0,8}?(<group>|TRAIT) (\S+ ){0,12}?(into|together|as|at|with|under)
    - (split*|cut*|divid*|binari[sz]*|dichotomi[sz]*) (the )?(ATTR|TRAIT) (\S+ ){0,2}?(at|into)
    - (ATTR|TRAIT) (\S+ ){0,3}?(is|are|was|were|be) (grouped|merged|collapsed|binned|bucketed|binari[sz]ed|pooled|cut at|split at)
    - (treat*|defin*|count*|tak*|took|call*) (\S+ ){1,8}?as (the |a |one )?(single )?(MEMBER|(\S+ )?groups?)(?! \S+ (weights?|<cut>))
    - (ATTR|TRAIT) (groups?|bands?|bins|brackets) (\S+ ){0,2}?([:(]|are|of) (\S+ ){0,3}?NUM (\S+ ){0,2}?(NUM|and|vs|versus)
    - (under|below|younger than|over|above|older than) NUM (\S+ ){0,2}?(with|against|vs \.?|versus|and) (\S+ ){0,3}?(NUM (and |or )?(over|older|above|under|younger|\+)|the rest|(under|over) NUM)
    - <group> (\S+ ){0,12}?(grouped|merg*|combin*|collaps*|pool*|lump*) (them|these|those)
    - intersection* (\S+ ){0,3}?(ATTR|TRAIT|groups?)
  trade_off:
    - (accept*|tolerat*|sacrific*|giv* up|gave up|trad(e|es|ed|ing)|pay*|paid|spend*|spent|willing to|live with|afford) ((?!no |not )\S+ ){0,9}?(accuracy|auc|performance|utility)
    - (prioriti[sz]*|favou?r(ed|s|ing)?|prefer*|put*|valu(e|ed|ing)) (\S+ ){0,3}?(fairness|parity|accuracy) (over|above|before|first|ahead)
    - (accuracy|auc|performance) (\S+ ){0,9}?(acceptable|worth|fair price|price (i|we)|reasonable (price|cost|trade)|tolerable)
    - (acceptable|reasonable|best|good|right|chosen|worthwhile) (\S+ ){0,2}?(trade off|tradeoff|compromise)
about_trade: (un)?fair*, <gap>, parity, impact, odds, opportunity, eod, bias, disparit*, <group>, mitigat*, band, <weight>, constrain*, in (return|exchange)
