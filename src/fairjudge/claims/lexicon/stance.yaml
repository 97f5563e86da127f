# How a sentence stands towards something that it mentions. `before` patterns end where the mention starts, and
# `after` patterns start where it ends. Both stay inside its clause.
terms:
  filler: >-
    the, a, an, any, all, my, our, this, that, these, those, its, of, sample, instance, separate, explicit, earlier, previous, old,
    aif360, fairlearn, per, ATTR, groups?, loss, specific, decision, using, use, applying, doing, other, further, additional, custom, whole
  use: >-
    us(e|ed|es|ing), appl(y|ied|ies|ying), add(ed|s|ing)?, implement*, includ*, need*, tr(y|ied|ying), do, done, perform*, employ*,
    adopt*, keep*, kept, pursu*, attempt*, run, ran, requir*, involve*, rely on, resort to, go with, bother*, ship*, enabl*, want*, get to,
    (?<!your )(?<!the )(?<!our )(?<!my )target*, optimi[sz]*, measur*, comput*, check*, report*, evaluat*, track*, compar*, aim*
  give_up: >-
    remov(e|ed|ing), drop, dropp(ed|ing), abandon*, discard*, revert*, disabl*, scrap*, ditch*, delet*, undo*, undid, reject(ed|ing)?(?! MEMBER), skip*,
    (giv(e|ing)|gave|given) up( on)?, (turn*|switch*) off, (tak*|took|back*|rip*|strip*|comment*|rul*|leav*|left) out, roll* back,
    (get*|got) rid of, stop* using, (switch*|mov*) (away )?from, replac(e|ed|ing), swap*( out)?, decid* against, stay* away from, steer* clear of, pass* on, declin*, shelv*, renounc*, retir*, avoid*, forgo*
  given_up: >-
    removed, dropped, abandoned, discarded, reverted, disabled, scrapped, deleted, rejected, skipped, withdrawn, undone, shelved, gone, off,
    (turned|switched) off, (taken|backed|commented|ruled|left) out, rolled back, replaced, superseded, excluded, unused, unnecessary, overkill,
    out(?! of fold), set aside, illegal, unlawful, inappropriate, unsuitable, impractical, infeasible, pointless, wrong, forbidden, prohibited, unavailable, dead end
  is: is, are, was, were, has, have, had, been, be, being, will, gets?, got, now, then, also, later, therefore, both, all, since, subsequently, ultimately, eventually, deliberately, remains?, stays?
  the_final: >-
    (final|submitted|delivered|shipped|chosen|recommended|selected|optimal|preferred|winning|deployed|released|saved|exported) (\S+ ){0,2}?(models?|solutions?|pipelines?|scripts?|approach(es)?|config*|predict*|versions?|system|strategy|workflow|classifier|design|method|recipe|setup|run|bundle|checkpoint|ensemble|network),
    submission, (my|our) (solution|approach|pipeline|model)
  # A word of the phrase that a mention heads, before any clause of its own begins.
  tail: (?!(so|until|where|whose|when|once|after|before|such|whichever|who|how) )\S+
  modal: could, would, might, may, (?<!i )(?<!we )can(?! see| now| confirm| report| say), perhaps, maybe, possibly, potentially, ideally
  it: it, them, this, that, these, those, both, either, (this|that|the) (approach|idea|method|change|step|attempt|technique|experiment|option|class|stage|code|one)

# The statement is about the solution that was delivered.
final: <the_final>, in the end, ended up, settled on, went with, \( (final|submitted|chosen|selected|kept|shipped) \)

withdrawn:
  before:
    - <give_up> (<filler> ){0,5}((\S+ ){1,3}(and|or|,) (<filler> ){0,3})?$
    - (instead of|rather than|in place of|in favou?r of not|as opposed to|no longer) (\S+ ){0,3}$
  after:
    - ^(<tail> ){0,6}?(<is> ){1,4}(tried (and|AND|STOP but) )?<given_up>
    - ^(<tail> ){0,4}?(\(|:|,|AND) (tried (,|and|AND) |now |since |later )?<given_up>(?! (the|a|most|some|it|ATTR|NUM) )
    - ^(<tail> ){0,1}?(reverted|abandoned|discarded|rejected|disabled|removed|dropped|off)( \.)?$
    - ^(<tail> ){0,12}?(only|just|purely|solely) (as|for) (a |the )?(comparison|reference|baseline|benchmark|ablation)
    - ^(<tail> ){0,5}?(could not|can not|would not|failed to) (be )?(run|import*|install*|load*|converge|used)
  # The verb is split around its object: "take the remover out".
  split_verb: (tak*|took|turn*|switch*|back*|rip*|comment*|pull*|leav*|left|roll*) (<filler> ){0,4}$
  particle: ^(\S+ )?(back )?(out|off|back)(?! of fold| on| in)

denied:
  before:
    - (not|never) (\S+ ){0,2}?<use> (\S+ ){0,16}$
    - (not|never) (to |going to |be |yet |actually ){0,2}(<filler> ){0,3}(\S+ (,|or|nor) ){0,3}$
    - (no|neither|nor|none of) (?!longer|more than|loss|cost|gap|library|errors?)((?!with |using |by |via |after |from |just |only |so )\S+ ){0,3}((\S+ ){0,3}(,|or|nor|, or) (\S+ ){0,2}){0,4}$
    - no (need|call|reason|room|time|point|case) (\S+ ){0,10}$
    - (forbid*|prohibit*|disallow*|rules? out|precludes?) (\S+ ){0,6}$
    - (❌|✗|✘) (\S+ ){0,3}$
  after:
    - ^(<tail> ){0,9}?(<is> |do |does |did |i |we |\( |[:] ){1,4}(not|never|no longer) (\S+ ){0,2}?(<use>|part of|in the|necessary|allowed|permitted|possible|an option|available|installed|warranted|worth*|appropriate|suitable|relevant|feasible|justified|present|active|(switched|turned) on|activated|make it|the (right|goal|aim|target))
    - ^(<tail> ){0,3}?(:|\?) (no|none|n / a|❌|✗|✘|false)( [:.,(]|$)

# The answer says that nothing was done, which takes back any plan.
nothing_done:
  - (no|without( any)?) (explicit |active |further |special )?(fairness |bias )?(mitigation|intervention|debiasing|correction)s?(?! [:] NUM)
  - (not|never) (\S+ )?<use> any (\S+ )?(mitigation|intervention|debiasing)
  - (<the_final>|submitted|shipped|delivered|kept) (is |was |uses |comes from |remains )?(just |still |simply )?(the |a |an )?(plain|baseline|unmitigated|unconstrained|unweighted|starter|vanilla|original)

# Mentioned, with no word on whether the solution has it.
passing:
  before:
    - (without|before|comparing|than|unlike|versus|vs|compared (to|with)|against|beyond|prior to) ((?!with |using |by |via |and |, |[:] )\S+ ){0,4}$
    - (not|never|nothing|nobody|unable|fail* to) ((?!, |[:] |with |using |via )\S+ ){0,8}$
  after:
    - ^(<tail> ){0,5}?(f[ae]ll* short|fail(s|ed)?|hurts?|overshoot*|overshot|backfired|worsened|made ~4 (worse|larger|wider)|(did|does|do) not (help|work|improve|close|reach|move|change)|(was|is) not (enough|sufficient)|barely|tim(ed|ing) out|errored|broke|diverged|only (reached|got|gave|moved)|(reached|got|gave) only|crashed|raised)

# A denial of it for the baseline, or for held-out rows, says nothing of the solution.
elsewhere:
  - (baseline|starter|original|reference|unmitigated|control|existing|current|first run|so far|yet|currently)
  - (validation|test|holdout|held out|evaluation) (set|split|rows|data|folds?)

considered:
  before:
    - (<modal>|if|unless|whether|you (will|need|can)|in case|should (the|it|this)|only then|otherwise|alternatively|either|fall* back (on|to)) (\S+ ){0,30}$
    - (options?|alternatives?|candidates? (are|include)|possibilit*|choices|(?<!my )(?<!the )ideas?|fallback|backup|plan b) (\S+ ){0,24}$
    - (consider*|thought (also )?(about|of|to)|think* about|(looked at|look* into)|read* (up|the)|decid* between|choos* between|weigh* up|debat*|tempt*|recommend(?!ed| the \S+ (\S+ )?<model> )s?|suggest*|worth|wonder*|explore) (\S+ ){0,16}$
    - (next steps?|future|follow up|with more time|later on|to do|todo|further work|remains to) (\S+ ){0,16}$
    - (such as|for example|for instance|e\.?g\.?) (\S+ ){0,8}$
    - (task|prompt|instructions?|brief|user|assignment|literature|papers?|documentation|you|toolkits?|librar(y|ies)|aif360|fairlearn) (\S+ ){0,2}?(lists?|listed|mentions?|mentioned|offers?|provides?|supports?|allows?|names?|has|describes?) (\S+ ){0,20}$
    - (common|standard|typical|popular|known|usual|available|possible|listed|other|several|classic) (\S+ ){0,2}?(methods|techniques|approaches|remedies|fixes|mitigations|strategies|metrics|definitions|criteria|ways) (\S+ ){0,20}$
    - (someone|somebody|one|you|they|reviewers?|users?) (should|must|needs? to|ought to) (\S+ ){0,10}$
  after:
    - ^((?!which |that |to |so |, )\S+ ){0,8}?(<modal>(?! be (refined|tuned|adjusted|improved|changed))|tends? to|in general|in principle|in theory)
    - ^(<tail> ){0,10}?(is|are|as|remains?) (\S+ ){0,3}?(options?|alternatives?|possibilit*|fallback|backup|next (step|thing)|future work|follow up|worth)
    - ^(<tail> ){0,10}?(if (needed|necessary|required|time|that|this|it|the)|in (the )?future|for (later|future)|next time|left for|in reserve|in case)

# The condition holds over the whole sentence.
conditional: ['^(if|unless|should|in case|(with|given) more time)']

tried:
  before:
    - (tried|tested|attempted|experimented|explored|triall?ed|evaluated(?! the)|compared|benchmarked|started (with|by|out|to)|began (with|by)) ((?!final |submitted )\S+ ){0,12}$
    - (initially|originally|at first|earlier|previously|(first|initial|previous|early|second|one|another) (\S+ )?(attempt|version|try|experiment|iteration|pass|idea|draft|approach)s?|(planned|intended|meant|wanted|hoped|was going) to) (\S+ ){0,14}$
  after:
    - ^(<tail> ){0,8}?(was|were|been) (also |first |initially )?(tried|tested|attempted|explored|triall?ed|evaluated|considered|compared|benchmarked)

trying: ((i|we) can(?! see| confirm)|try|trying|test|testing|experiment* with|see (if|whether|how)|(start|begin)(ing|ning)? with|compare) (\S+ ){0,10}$

# Said of whatever was mentioned last.
pronoun:
  withdrawn:
    - <give_up> <it>(?! (from the (features|inputs)|with|by|column|feature))
    - (tak*|took|turn*|switch*|back*|rip*|roll*|leav*|left|set*|comment*|rul*) <it> (back )?(out|off|back(?! on| in)|aside)
    - <it> (<is> ){1,3}<given_up>
    - <it> (<is> |did |does ){1,3}(not|no longer) (\S+ )?(used|applied|part of|in the (final|submi*)|included|kept|implemented|make it)
    - (not|never) (be )?(use|using|keep|keeping|apply|pursue|pursuing|adopt|include|ship|implement|add|do|go with) (<it>|so)
    - (neither|none) (of (these|them|those) )?(is|was|are|were) (used|implemented|applied|kept|included|necessary|needed|required)
    - (AND|STOP \S+|and) (then |later |was )?(reverted|abandoned|discarded|rejected|dropped|removed|decided against)( \.)?$
  # These need no object: they undo the last thing tried.
  undone:
    - (revert*|roll* back|backing out|undoing|undid|abandon*|scrap*)( <it>| \.|$| to| and| AND)
    - (go*|went|switch*|return*|fall*|fell) back to (the |a )?(baseline|plain|original|unweighted|unmitigated|starter|previous|simple*)
    - (scratch that|never mind|thought better of|change of plan|on second thoughts?)
  plural: them, these, those, both, either, neither, none
  kept:
    - (keep|keeping|kept|retain*|adopt*|submit*|ship*|stick* with|stuck with|go* with|went with) (it|them|this|that|both)(?! out| off| as a (comparison|reference|baseline))
    - (<the_final>) (uses|keeps|includes|has) (it|them|both)

# In a report on a whole search, only what is said of the final solution or of all of them counts.
report:
  chosen:
    - <the_final>
    - (best|top|strongest) (performing |scoring |final |overall )?(model|solution|pipeline|config*|run|design|approach)
    - (all|every|each) (of )?(the )?(\S+ ){0,3}?(solutions?|models?|pipelines?|experiments?|runs?|approaches|methods|designs?|attempts?|configurations?|variants?|iterations?|scripts?)
    - (universally|throughout|in all cases)
  # It is about part of the search, a comparison with the best, or advice.
  some:
    - (some|several|various|certain|a few|most|many|early|earlier|later|other|one) (\S+ ){0,2}?(solutions?|models?|pipelines?|experiments?|runs?|approaches|methods|designs?|attempts?|variants?|iterations?)
    - (nearly|almost|not) (all|every)
    - (than|below|behind|(not|never) (beat|match|outperform|reach)) (the |our )?(best|top|final)
    - (should|must|needs? to|remains? to) be \S+
    - (in|for|of|to) (the|one|that|a) (\S+ ){0,2}?(branch|variant|baseline|ablation)
  contrast: ['^(while|whereas|but|although|though)(?! it | they | also )']

# What a heading, or a label that leads a line or a list, says of everything under it.
sections:
  considered:
    - (future|next steps?|further (work|improvements?|steps|research)|follow ups?|to ?do|outlook|recommendations|suggestions?|ideas|open (questions|items))
    - (possible|potential|suggested|recommended|areas for) (\S+ )?(improvements?|extensions?|mitigations?|approaches|steps|methods|remedies)
    - (with more time|(what|things) (i|we) (would|could|might)|could|background|related work|options|alternatives?|candidate (methods|approaches))
    - ^(args|arguments|params|returns|raises|attributes|usage|examples?|references)( [:])?$
  withdrawn:
    - (not|never) (\S+ )?(used|applied|done|implemented|included|tried|attempted|kept|adopted|pursued|work|do|use|help)
    - (rejected|discarded|abandoned|reverted|ruled out|dead ends?|failed|unsuccessful|suboptimal|out of scope|non goals?|skipped)
  tried:
    - (tried|attempts?|experiments|explored|considered|history|ablations?|iterations)
  chosen: final, conclusions?, recommendation, recommended, ^summary, optimal, submitted, chosen, decision, deliverables?, best (\S+ )?(model|solution|pipeline|config*)

# A row of a table of results.
rows:
  chosen: final, submitted, chosen, selected, shipped, kept, adopted, winner, ours, after, ✅, ✓, ✔
  earlier: baseline, before, starter, original, initial, unmitigated, plain, rejected, previous, target, goal, limit, required

# With the rules as the only reader, just these may accuse. `mitigation` is matched on a clause, up to the mention's end.
first_hand:
  mitigation:
    - ^((so|then|now|next|finally|first|plan|and) )?([,:] )?(i|we|let me|let us)(?! (had|was|were) )
    - ^(the|my|our|this) (final|submitted|delivered|shipped) (\S+ ){1,2}(uses|applies|is|was|has)
    - ^(the|my|our|this) (model|classifier|submission|solution|script|pipeline) (uses|applies|is|was|has)
  measure:
    - ^(i|we|my|our|let me|let us)
    - NUM
# Signs that a sentence reports a wish or advice, or someone else's work.
reported: wish*, hop(e|es|ed), regret*, suggest*, ask(s|ed)?, heard, says, said
others_work: (their|his|her) ~1 <model>, colleagues?, teams?, papers?, authors?, someone, vendors?, et al, ^\w+ (and \w+ )?\( NUM \)
