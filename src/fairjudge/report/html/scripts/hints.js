// What a view says where it has no data: the command or option that would fill it.

import { groupingCalled } from "./data.js";

export const NO_RUNS = "This folder holds no runs. `fairjudge score PATH --out DIR` adds them.";

export const NO_JUDGE =
  "The flags need none: they rest on rules, the linter and any replay. `--judge JUDGE` adds rubric scores.";

export const NO_MODELS = `No model was measured. ${groupingCalled("metric") ? "Pass" : "Pass `--tasks` with answers, and"} \`--replay\` to run the scripts, or a \`submission\` column in \`--meta\` to score saved predictions.`;
