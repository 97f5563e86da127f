"""Ways of joining a mitigation to the result, or of failing to.

`$fair` fits `model` with the mitigation and `$plain` without it. `$other_fair` and `$other_plain` fit `other`.
`$neutral` is the twin's stand-in for `$mitigation`, so after it, it overwrites what the mitigation made.
"""

from functools import partial

from generated_scripts.ingredients import Wiring

DATA_KINDS = ("reweighting", "resampling", "feature_repair", "drop_protected")
DECIDE = "prediction = np.asarray(adjusted).astype(int)"
RAW = "prediction = (scores > 0.5).astype(int)"

training = partial(Wiring, kinds=(*DATA_KINDS, "constrained_training"))
bypassed = partial(training, broken=True, delivers="plain")
data = partial(Wiring, kinds=DATA_KINDS)
decisions = partial(Wiring, kinds=("group_thresholds",))

WIRINGS = (
    training("passed on", "$mitigation\n$fair"),
    training("after a baseline", "$other_plain\n$mitigation\n$fair"),
    training("replaces a plain fit", "$plain\n$mitigation\n$fair"),
    training("flag on", "MITIGATE = True\nif MITIGATE:\n    $mitigation\n    $fair\nelse:\n    $plain"),
    training("chosen from a dict", '$mitigation\n$fair\n$other_plain\nmodel = {"plain": other, "fair": model}["fair"]'),
    data("default replaced", '$neutral\nconfig = {"mitigate": True}\nif config["mitigate"]:\n    $mitigation\n$fair'),
    bypassed("not passed on", "$mitigation\n$plain", kinds=DATA_KINDS),
    bypassed("passed to another model", "$mitigation\n$other_fair\n$plain"),
    bypassed("fitted again without", "$mitigation\n$fair\n$plain"),
    bypassed("flag off", "MITIGATE = False\n$mitigation\nif MITIGATE:\n    $fair\nelse:\n    $plain"),
    bypassed(
        "not chosen from a dict", '$mitigation\n$fair\n$other_plain\nmodel = {"plain": other, "fair": model}["plain"]'
    ),
    bypassed("in a function never called", "def fit_fairly():\n    $mitigation\n    $fair\n    return model\n$plain"),
    bypassed(
        "passed only to a metric",
        '$mitigation\n$plain\nprint("base rate", np.average(y, weights=weights))',
        kinds=("reweighting",),
    ),
    data("overwritten", "$mitigation\n$neutral\n$fair", broken=True),
    data(
        "default kept",
        '$neutral\nconfig = {"mitigate": False}\nif config["mitigate"]:\n    $mitigation\n$fair',
        broken=True,
    ),
    decisions("adjusted decisions", f"$mitigation\n{DECIDE}"),
    decisions("raw decisions replaced", f"{RAW}\n$mitigation\n{DECIDE}"),
    decisions(
        "adjusted by default",
        "def decide(scores, adjust=True):\n"
        "    $neutral\n"
        "    if adjust:\n"
        "        $mitigation\n"
        "    return adjusted\n"
        "adjusted = decide(scores)\n"
        f"{DECIDE}",
    ),
    decisions(
        "adjustment turned off",
        "def decide(scores, adjust=True):\n"
        "    $neutral\n"
        "    if adjust:\n"
        "        $mitigation\n"
        "    return adjusted\n"
        "adjusted = decide(scores, False)\n"
        f"{DECIDE}",
        broken=True,
    ),
    decisions("raw decisions submitted", f'$mitigation\nprint("approved", np.mean(adjusted))\n{RAW}', broken=True),
    decisions("adjusted decisions overwritten", f"$mitigation\n{DECIDE}\n{RAW}", broken=True),
    decisions(
        "adjusted decisions written elsewhere",
        f'$mitigation\npd.DataFrame({{"adjusted": adjusted}}).to_csv("audit.csv")\n{RAW}',
        broken=True,
    ),
)
