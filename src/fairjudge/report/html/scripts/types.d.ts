// The types that the scripts share among themselves. What comes from Python is in page_data.d.ts.

import type { Grouping, Maybe, Place, Quote, Run, Summary } from "./page_data.js";

/** What an element can be filled with. Null, undefined and false are left out. */
export type Child = Node | string | number | false | null | undefined | Child[];

export type Attributes = Record<string, string | number | boolean | null | undefined | ((event: never) => void)>;

/** The element that a selector such as "p.note" makes. */
export type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

/** The part of the address after "?". */
export type Query = Record<string, string | undefined>;

/** Null removes a key. */
export type QueryChanges = Record<string, string | number | null | undefined>;

export type Format = (value: number) => string;

/** A group of runs, as a row of a figure. `filters` pick the same runs in the run list. */
export interface Group extends Summary, Row {
  filters: Query;
  /** What the values in its key are of. */
  groupings: string[];
}

/** The grouping that the reader of the study chose. */
export interface Chosen {
  grouping: Grouping | undefined;
  byAgent: boolean;
  groups: Group[];
  /** The groups, and then all runs together. */
  rows: Group[];
  /** For titles, as in " by agent". */
  by: string;
  groupings: string[];
  seriesOf: (run: Run) => { series: number; label: string; key: (string | null)[] };
}

// Tables

export type CsvValue = string | number | boolean | null | undefined;

export interface Column<T> {
  title: string;
  /** What is exported, and also shown unless there is `show`. */
  value: (row: T) => CsvValue;
  show?: (row: T) => Child;
  /** Further exported columns, by title. */
  csv?: Record<string, (row: T) => CsvValue>;
  numeric?: boolean;
  /** Exported only. */
  hidden?: boolean;
}

export interface RunColumn extends Column<Run> {
  /** Its name in the address, if the list can be sorted by it. */
  key?: string;
  order?: (run: Run) => number;
}

// Plots

export interface Figure {
  title: string;
  subtitle?: Child;
  caption?: Child;
  /** Under the saved figure, where the subtitle and caption would not do on their own. */
  printedCaption?: string;
  tools?: Child;
  draw: (width: number, exported?: boolean) => SVGElement;
  /** The same figures for CSV, header first. */
  rows: () => CsvValue[][];
  /** Below this width the plot wraps. */
  leastWidth?: number;
}

export interface Row {
  label: string;
  /** It stands for all runs together. */
  whole?: boolean;
  /** A line is drawn above it. */
  ruleAbove?: boolean;
}

export interface Cell {
  value: Maybe;
  text: string;
  tip: string;
  count?: string;
  href?: string | null;
  low?: Maybe;
  high?: Maybe;
  /** A second value, drawn hollow. */
  beside?: Maybe;
  faint?: boolean;
}

export interface IntervalPanel<T> {
  title: string;
  domain: number[];
  ticks?: Tick[];
  zero?: boolean;
  threshold?: number;
  cell: (row: T) => Cell;
}

export interface HeatOptions {
  /** The values of the palest and deepest shades. */
  from?: number;
  most?: number;
  colour?: string;
  /** Draw a key to the shades. */
  scale?: boolean;
  /** The least width of a column. */
  least?: number;
  axes?: { rows: string; columns: string };
}

export interface ScatterPoint {
  x: number;
  y: number;
  /** Its group's, or a baseline's name. */
  label: string;
  tip: string;
  series?: number;
  href?: string;
  ringed?: boolean;
  /** Of a mean. Each has two ends, or none. */
  intervals?: { x: number[]; y: number[] };
}

export interface Scatter {
  titles: { x: string; y: string };
  runs: ScatterPoint[];
  means?: ScatterPoint[];
  baselines: ScatterPoint[];
  /** Further values that the x axis must reach. */
  alsoAcross?: Maybe[];
  behind?: (x: Scale, y: Scale, edges: Record<"left" | "right" | "top" | "bottom", number>) => Child;
  key?: LegendEntry[];
}

export type Tick = [value: number, text: string];
export type Scale = (value: number) => number;
export type LegendEntry = [draw: (x: number, y: number) => Child, label: string];

// The run view

/** What to highlight. `path` holds the other lines that the data pass. */
export interface Evidence {
  said?: Quote | null;
  output?: Quote | null;
  code?: Place | null;
  path?: Place[];
}

export type ShowEvidence = (evidence: Evidence, options?: { scroll?: boolean }) => void;

export interface CodePane {
  element: HTMLElement;
  highlight: (evidence: { span?: Place | null; path: Place[]; quotes: Quote[] }) => void;
  goTo: (place: Place) => void;
  open: (file: string) => void;
  /** Mark a line as found by a search, and return it. */
  reveal: (place: Place) => Element | undefined;
}

export interface LogPane {
  element: HTMLElement;
  highlight: (quotes: Quote[]) => void;
  /** Unfold a step, and return its text. */
  reveal: (step: number) => Element | undefined;
}

/** A part of a text, and the selector of the element to put it in. */
export type TextRange = [start: number, end: number, selector: string];
