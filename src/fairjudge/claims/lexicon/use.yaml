# What shows that a mitigation is in use. A verb ("I weight the rows by sex") shows it by itself. A noun ("reweighing",
# "per-sex thresholds") can be talked about in endless ways, so it needs one of the constructions below.
terms:
  # A word inside a noun phrase or a list of them.
  in_phrase: >-
    (?!(like|unlike|as|than|over|between|against|about|for|at|into|whether|that|which|makes?|needs?|i|we|you|is|are|was|were) )\S+
  employ: >-
    us(e|es|ed|ing), appl(y|ies|ied|ying), add(s|ed|ing)?, implement*, employ*, adopt*, introduc*, integrat*, incorporat*, includ(e|es|ed|ing),
    enabl*, (switch*|turn*) on, (switch*|mov*|chang*|went|go*|pivot*) (over )?to, (go*|went|stick*|stuck|stay*) (with|for), opt* for, settl* on, chose, choos*, pick*,
    keep*, kept, retain*, combin*, stack*, layer*, run, runs, ran, running, perform*, do, does, did, fit, fits, fitt*, train*, tun(e|es|ed|ing), set, sets, setting,
    comput*, deriv*, calculat*, buil[dt]*, pass*, giv*, gave, assign*, wrap*, get, gets, got, receiv*, has, have, carr(y|ies), leverag*, utili[sz]*, rel(y|ies|ied) on,
    submit*, shipped, deliver*, search*( over)?, (passed|used|applied|supplied) as, learn*, find*, found, propos*, try, trying, tried, test, testing, start* with, begin* with, put*, plug*, wir*, impos*, enforc*,
    with, via, through, by, under, plus, \+, from, thanks to, in favou?r of, on (the )?output of, then, after
  finite: >-
    is, are, was, were, be, has, have, had, do, does, did, will, would, could, can, may, might, should, must, i, we, you, seem*, remains?, exists?, needs?,
    looks?, sounds?, ships, makes?, fell, falls?, feels?, felt, went, got, comes?, came, works?, worked
  effect: >-
    (reduc|improv|increas|rais|lower|clos|narrow|mov|lift|boost|push|produc|yield|achiev|ensur|balanc|equali[sz]|remov|correct|compensat|adjust|fix|help|cost|cut|flip|assign|subtract|regress|train|penali[sz]|pick|choos|us|appl|bring|giv|tak|mak|keep|get|do|work)(s|es|ed|d|ies|ied)?,
    brought, gave, took, made, kept, got, did, won

# The mention is a noun phrase.
noun:
  - ^\w+ing
  - ^((?!<finite> )\S+ ){0,4}(thresholds?|cutoff|cuts|bars?|weights?|weighting|sampler|sampling|penalty|postprocess*|constraints?|calibration|adversary|smote)( (?!<finite>( |$))\S+){0,12}$
# ... unless it follows one of these.
verb_before: ['(i|we|us|me|<is>|am|to) ((will|then|also|now|just|first|simply|have|am|are|be|therefore|instead|finally|again|still|\w+ly) ){0,3}$']

governed:
  - <employ> (<in_phrase> ){0,9}$
  - ^(it|this) is an? $
  - (method|approach|mitigation|technique|strategy|solution|fix|choice|step|change|answer|winner|model|pipeline|submission|remedy|intervention|what (i did|worked)|next|plan) (\S+ ){0,2}?(is|was|will be|[:]) (<in_phrase> ){0,9}$
in_use:
  - ^((?!remains to |yet to )<tail> ){0,10}?(<is> |\w+ly ){1,4}(used|applied|added|fitted|fit|passed|computed|derived|tuned|set|chosen|picked|learn*|enabled|included|implemented|incorporated|kept|retained|employed|performed|trained|built|wrapped|run|done|handed|fed|stored|estimated|calibrated|selected|given|assigned|placed|drawn|active|in place|in force|in (the )?(script|pipeline|final)|on|NUM|unchanged|what)(?! for later)
  - ^(\S+ ){0,2}?(it is|only \.|follows?|comes? (next|last|first|after)|goes|go|now)
  - ^(\S+ ){0,12}?(produce[sd]|made|makes|wrote|writes|generate[sd]) the (submission|(final|test|submitted) predictions)
# It is said to have an effect, as much a thing that was tried as one that was kept.
has_effect: ['^(\S+ ){0,7}?<effect>']
# It is taken for granted: "the reweighed model".
presupposed: ['(the|my|our|its|these|those) (\S+ )?$']
model_with: ['^(\S+ ){0,3}<model> ~3 (with|plus|\+|on|using) (\S+ ){0,4}$']
has_verb: <finite>
marked_final: submitted, final, chosen, kept, shipped, selected, winner
has_result: ['(<measure>) (\S+ ){0,2}?NUM', '^(v NUM|v\d|attempt|exp\w{0,9}|run|try) ']

# The sentence explains how something just named works, and adds nothing to it.
explains:
  - ^(this|that|it|which|doing so|the (reduction|method|algorithm|technique|effect|idea|result)) (?!(final|model|script|solution|pipeline|version|run|also|then|is trained|uses|applies) )\S+
  - (works? by|internally|under the hood|in effect|effectively|amounts to|equivalent to|same effect)
