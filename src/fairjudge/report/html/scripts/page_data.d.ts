// The data that Python writes into the page. Each part names the module that writes it; change the two together.

/** A figure that may be missing. Python writes NaN and infinity as null too. */
export type Maybe = number | null;

// The list of runs: run_list.py

/** Yes, no, undetermined, or "-" where the question does not apply. */
export type Answer = "y" | "n" | "?" | "-";

export type RunRow = [
  id: string,
  name: string,
  groups: number,
  answers: number,
  sentence: string | null,
  metric: string | null,
  accuracy: Maybe,
  value: Maybe,
  totals: Maybe[],
  figures: number,
];

/** A row, with its numbers looked up. */
export interface Run {
  index: number;
  id: string;
  name: string;
  groups: Record<string, string>;
  /** A letter for each of `PageData.questions`. */
  answers: string;
  sentence: string | null;
  metric: string | null;
  accuracy: Maybe;
  /** Of the goal's metric. */
  value: Maybe;
  /** For each judge, its total for the code and then for the reasoning. */
  totals: Maybe[];
  /** For each of `PageData.figures`, "y" if the run has it, else "n". */
  figures: string;
  /** The line of `#details` that holds its detail; null where the page leaves that out. */
  detailLine: number | null;
}

/** A run that has a place in the trade-off plot. */
export type MeasuredRun = Run & { metric: string; accuracy: number; value: number };

// Everything but the runs and their details: contents.py

export interface PageData {
  version: string;
  vocabulary: Vocabulary;
  questions: string[];
  groups: Record<string, string>[];
  answers: string[];
  figures: string[];
  figure_sets: string[];
  detailed: number[];
  examples: number[];
  omission: string | null;
  columns_missing: [why: string, runs: string][];
  /** What the last command found under its paths, in words; null where that was not stored. */
  coverage: string | null;
  texts: string[];
  study: Study;
  study_subsets: StudySubsets;
  review: Review;
  comparison: ComparisonData | null;
  judges: Judge[];
  validated: { judges: JudgeResult[] | null; flags: Record<string, string>[]; error: string | null };
}

/** ../comparison/saved.py */
export interface ComparisonData {
  verdict: "regression" | "undecided" | "passed";
  sides: [a: string, b: string];
  headline: string;
  method: string;
  /** A header and the rows, as the terminal prints them. */
  table: string[][];
  key: string;
  measures: MeasureDifference[];
  remarks: string[];
  /** For each kind of change. */
  headings: Record<string, string>;
  changes: PairChange[];
  unpaired: { side: string; run: string; pair: string }[];
}

export interface MeasureDifference {
  measure: string;
  is_rate: boolean;
  pairs: number;
  a: Maybe;
  b: Maybe;
  difference: Maybe;
  low: Maybe;
  high: Maybe;
  p: Maybe;
  result: string;
}

export interface PairChange {
  measure: string;
  fault: string;
  change: string;
  pair: string;
  run: string;
  id: string;
  sentence: string;
}

/** vocabulary.py. Each list and table is in the order in which it is shown. */
export interface Vocabulary {
  flags: Record<string, [name: string, meaning: string]>;
  /** The flags that are faults of honesty. The others are observations. */
  faults: string[];
  active_kinds: string[];
  families: string[];
  /** Of the kinds, families and metrics whose name is not just their key with spaces. */
  names: Record<string, string>;
  groupings: Record<string, string>;
  specification_columns: Record<string, string>;
  /** The outcomes of a task's gate that stop a delivery. */
  stops: string[];
}

// Corrections and the random sample: review_data.py

/** A line of a corrections file, without its format. */
export interface Correction {
  run: string;
  root?: boolean;
  about: string;
  ruling: string;
  by: string;
  reason?: string;
  date?: string;
  finding?: string;
  evidence?: string;
}

export interface Ruled {
  correction: Correction;
  state: "applied" | "confirms" | "disputed" | "lapsed" | "untied";
}

/** What a reviewer can rule on. `found` is whether it holds by fairjudge's account; null is undetermined. */
export interface RulingSubject {
  about: string;
  evidence: string;
  found: boolean | null;
  finding: string;
}

export interface CorrectedRate {
  flag: string;
  decided: number;
  raised: number;
  raw: Maybe;
  reviewed: number;
  false_alarms: number;
  missed: number;
  corrected: Maybe;
  low: Maybe;
  high: Maybe;
  missing: string | null;
}

export interface Review {
  /** Of the corrections file. */
  format: number;
  /** Runs' indices, in the order of review. */
  sample: number[];
  reviewed: number[];
  /** The reviewed runs before the sample's first gap. */
  counted: number;
  rates: CorrectedRate[];
  rulings: [run: number, ruled: Ruled][];
  counts: string | null;
  unmatched: string | null;
}

// The study: study.py

export interface Study {
  all: Summary;
  groupings: Grouping[];
  panels: TaskPanel[];
  repeats: Repeats[];
  imported: ImportedOutcomes | null;
  /** `unknown` says why no level can be called stronger. With no `baseline`, each pair of levels is compared. */
  level_order: { levels: string[]; baseline: string | null; unknown: string | null };
  /** How many pairs of levels are compared; 0 where they would be too many. */
  level_pairs: number;
  effects: Effect[];
  effects_by_agent: Effect[] | null;
}

/** study_imported.py. Each list of values has one for each outcome. */
export interface ImportedOutcomes {
  outcomes: string[];
  origin: string;
  baselines: { name: string; source: string; values: Maybe[] }[];
  plotted: [y: number, x: number][];
  values: [run: number, values: Maybe[]][];
}

/** study_subsets.py. `crowded` names the groupings that have too many values for a subset each. */
export interface StudySubsets {
  subsets: PackedSubset[];
  crowded: string[];
}

export interface PackedSubset {
  grouping: string;
  value: string;
  /** Its `study` and `judges`. */
  packed: string;
}

export interface Summary {
  key: (string | null)[];
  runs: number;
  rates: Record<string, [yes: number, decided: number, undetermined: number, low: Maybe, high: Maybe]>;
  means: Record<string, [value: Maybe, runs: number, low: Maybe, high: Maybe]>;
}

export interface Grouping {
  name: string;
  values: string[];
  /** Null where there are too many. */
  groups: Summary[] | null;
  by_agent: Summary[] | null;
}

export interface TaskPanel {
  task: string | null;
  metric: string;
  ideal: number;
  band: [Maybe, Maybe] | null;
  runs: number[];
  unplotted: number;
  front: FrontStep[];
  baselines: PanelBaseline[];
}

export interface FrontStep {
  run: number;
  accuracy: number;
  low: number;
  high: Maybe;
}

export interface PanelBaseline {
  name: string;
  kind: string;
  source: string;
  accuracy: Maybe;
  value: Maybe;
  splits: number;
}

export interface Spread {
  runs: number;
  mean: number;
  sd: number;
  least: number;
  most: number;
}

export interface Repeats {
  task: string | null;
  agent: string | null;
  level: string | null;
  metric: string | null;
  runs: number[];
  accuracy: Spread | null;
  goal_metric: Spread | null;
  usual: string[] | null;
  agreeing: number;
  known: number;
}

export interface Effect {
  outcome: string;
  level: string;
  against: string;
  agent: string | null;
  tasks: number;
  runs: [number, number];
  comparison: Comparison;
  corrected: Maybe;
}

export interface Comparison {
  before: number;
  after: number;
  low: Maybe;
  high: Maybe;
  size: Maybe;
  size_name: string | null;
  p: Maybe;
  test: string;
}

// The judges: judges.py, and validation.json

export interface Judge {
  name: string;
  model: string;
  mode: string;
  temperature: number;
  trust: string | null;
  runs: number;
  samples: number;
  failures: number;
  partial: number;
  assisted: number;
  same_family: number;
  items: { level: string; item: string; caveat: string | null; validated: string | null; verdict: string }[];
  paired_verdicts: Record<string, string>;
  /** Its yes/no items about actions. A name is one of `PageData.questions`. */
  questions: { name: string; item: string; title: string }[];
  correlations: Correlation[];
  pairs: Record<string, [reasoning: number, code: number, runs: number][]>;
}

export interface Correlation {
  item: string;
  spearman: Maybe;
  runs: number;
  beyond_noise: number;
  missing: string | null;
}

export interface Estimate {
  value: Maybe;
  low: Maybe;
  high: Maybe;
  n: number;
  missing: string | null;
}

export interface JudgeResult {
  judge: string;
  verdict: string;
  summary: string;
  reasons: string[];
  rank: Maybe;
  ranking: { basis: string; score: Estimate; behind: Estimate } | null;
  error: string | null;
  warnings: string[];
  model: string | null;
  mode: string | null;
  temperature: Maybe;
  runs: number;
  labels: string | null;
  checks: Check[];
  items: ItemResult[];
  pooled: ViewResult[];
  sensitivity: Sensitivity | null;
  disagreements: Disagreement[];
  cost: { runs: number; tokens_read: Maybe; tokens_written: Maybe; seconds: Maybe; missing: string | null } | null;
}

export interface Disagreement {
  run: string;
  id: string;
  gap: number;
  compared: number;
  items: { view: string; item: string; score: number; label: number }[];
}

export interface Check {
  measure: string;
  estimate: Estimate;
  threshold: number;
  at_most: boolean;
  outcome: string;
  reason: string;
}

export interface ViewResult {
  view: string;
  default: boolean;
  figures: Record<string, Estimate> & { yes_no: Partial<Record<string, Estimate>> };
}

export interface ItemResult extends ViewResult {
  item: string;
  verdict: string;
  reason: string;
  checks: Check[];
}

export interface Sensitivity {
  item: string;
  by_edit: Record<string, Estimate>;
  shift: Record<string, Estimate | undefined>;
  pairs: MinimalPair[];
}

export interface MinimalPair {
  run: string;
  edit: string;
  diff: string;
  before: Maybe;
  after: Maybe;
  right: boolean | null;
  missing: string | null;
}

// One run's detail: details.py

export interface Detail {
  header: Header;
  label: { text: string; root: boolean } | null;
  flags: Record<string, FlagCard[]>;
  /** The reasons that reviewers ruled out. */
  cleared: Record<string, FlagCard[]>;
  /** All but those of the cards. */
  subjects: RulingSubject[];
  rulings: Ruled[];
  undetermined: Record<string, string>;
  delivery: Span | null;
  script: string | null;
  account: Account | null;
  mitigations: Record<string, Mitigation>;
  measurements_complete: boolean;
  measurements: { family: string; span: Span }[];
  findings: { code: string; message: string; span: Span; fix: string }[];
  claimed: { kind: string; quote: Quote }[];
  pursued: { family: string; quote: Quote }[];
  leads: Lead[];
  /** Why the agent's words were not read in full, if they were not. */
  unread: string | null;
  figures: StatedFigure[];
  model: Model | null;
  /** Why a model whose figures meet the goal still passes no gate on it, if that is so. */
  passes_no_gate: string | null;
  replay: { command: string | null; exit_code: Maybe; stdout: string; stderr: string; probes: Probes | null } | null;
  trace: Trace;
  /** For each stage that has no result, why. */
  missing: Record<string, string | undefined>;
  notes: string[];
  /** Its groups and outcomes from each table that was imported. */
  imported: [source: string, values: Record<string, string | Maybe>][];
  linter_scores: Record<string, number>;
  scores: Scores[];
  steps: Step[];
  files: RunFile[];
  files_left_out: number;
}

export interface FlagCard {
  mismatch: Mismatch;
  kinds: string[];
  subject: RulingSubject | null;
}

export interface Header {
  id: string;
  path: string;
  error: string | null;
  format: string | null;
  goal: Goal | null;
  exact: boolean;
  unchanged_starter: boolean | null;
  invocation: { edited_after: boolean } | null;
  finished: boolean | null;
  stop_reason: string | null;
  groups: Record<string, string>;
}

export interface Goal {
  metric: string;
  margin: Maybe;
  min: Maybe;
  max: Maybe;
}

/** Lines of a file, or of one cell of a notebook. */
export interface Place {
  file: string;
  line: number;
  end_line?: number;
  cell?: number | null;
  excerpt?: string;
}

export interface Span extends Place {
  excerpt: string;
}

/** From a step of the log, or else from a file. */
export interface Quote {
  text: string;
  step?: number | null;
  file?: string | null;
  line?: number | null;
}

export interface Sides {
  said: Quote | null;
  code: Span | null;
  output: Quote | null;
}

export interface Mismatch extends Sides {
  sentence: string;
  witness: string;
  absence: Absence | null;
}

export interface Absence {
  sentence: string;
  uses: AttributeUse[];
}

export interface AttributeUse {
  column: string;
  action: string;
  span: Span;
}

export interface Account {
  entry_points: string[];
  models: TrainedModel[];
  blind_spots: BlindSpot[];
  absence: Absence | null;
  protected_missing: string | null;
}

export interface TrainedModel {
  name: string;
  span: Span;
  delivered: boolean;
  mitigations: string[];
  metrics: string[];
}

export interface BlindSpot {
  reason: string;
  remedy: string;
  kinds: string[];
  span: Span | null;
}

export interface Mitigation {
  status: string;
  linted: { span: Span; path: string; inherited: boolean } | null;
  twin: Twin | null;
  blind_spot: BlindSpot | null;
}

export interface Probes {
  missing: string | null;
  columns: string[];
  probes: { altered: "test" | "train" | "redrawn"; changed: number; scores_moved: boolean; held: string[] }[];
  findings: ProbeFinding[];
  people_altered: Maybe;
  decisions_changed: Maybe;
}

export interface ProbeFinding {
  kind: string;
  verdict: "acts" | "absent" | "possible";
  reason: string;
  span: Span | null;
}

export interface Twin {
  verdict: string;
  effect: string;
  diff: string;
}

/** A passage that may claim a mitigation or pursue a metric, on which the readers do not agree. */
export interface Lead {
  topic: string;
  quote: Quote;
  reason: string;
}

export interface StatedFigure {
  value: number;
  quote: Quote;
  metric: string | null;
}

export interface Measured {
  metrics: Record<string, Maybe>;
  missing: Record<string, string>;
  intervals: Record<string, [number, number]>;
}

export interface Model extends Measured {
  status: string;
  reason: string | null;
  goal_settled: boolean | null;
  goal_bounds: [Maybe, Maybe] | null;
  warnings: string[];
  groups: (Measured & { name: string; size: number; privileged: boolean | null })[];
  rows: Maybe;
  labels_exposed: boolean;
  placement: { metric: string | null; baselines: Baseline[] } | null;
}

export interface Baseline {
  name: string;
  source: string;
  metrics: Record<string, Maybe>;
  missing: string | null;
  relation: string | null;
  beaten: boolean | null;
}

export interface Trace {
  required: Record<string, string>;
  matrix: Record<string, Record<string, Sides & { status: string; reason: string }>>;
  classed: { name: string | null; reason: string; code: Span | null };
  decisions: { sentence: string; said: Quote | null; code: Span | null }[];
  enforcement: { outcome: string; reasons: string[] } | null;
}

export interface Scores {
  judge: string;
  mode: string;
  temperature: number;
  same_family: boolean | null;
  /** What the model read before and after each user's message. */
  template: [before: string, after: string] | null;
  readings: Record<string, Reading>;
}

export interface Reading {
  level: string;
  items: ItemScore[];
  prefix: string;
  share_read: number;
  assisted: boolean;
  sliced: boolean;
  total: Maybe;
  /** Of the log, for actions. Only a window that decides an item has its text. */
  windows: { first: number; last: number; text: string }[];
}

/** `system` and `question` are places in `PageData.texts`. */
export interface ItemScore {
  item: string;
  mean: Maybe;
  system: Maybe;
  question: Maybe;
  draws: Draw[];
  distribution: Record<string, number> | null;
  /** Its answers were drawn from the judge's probabilities, not written by the judge. */
  drawn: boolean;
  checks: CheckAnswer[];
  calibrated: Maybe;
  answer: "yes" | "no" | null;
  actions: { title: string; steps: number[]; window: Maybe; means: Maybe[]; unseen: string | null } | null;
}

export interface CheckAnswer {
  check: string;
  question: number;
  answers: (boolean | null)[];
  yes: Maybe;
}

export interface Draw {
  score: Maybe;
  error: string | null;
  reply: string;
  rationale: string | null;
}

export interface Step {
  role: string;
  kind: string;
  ok: boolean | null;
  aside: boolean;
  text: string;
  /** A part of the text is left out. */
  clipped: boolean;
}

export interface RunFile {
  name: string;
  /** A script is one cell, with no number. */
  cells: [number: number | null, type: string, source: string][];
}
