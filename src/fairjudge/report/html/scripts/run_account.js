// What the linter followed: the uses of the protected attribute, the models, the entry points and the blind spots.

import { DATA } from "./data.js";
import { absent, button, chip, firstFew, h, section, withCode } from "./dom.js";
import { evidenceButton, spanPlace } from "./evidence.js";
import { tableCard } from "./tables.js";
import { capital, named } from "./words.js";

/** @import { Absence, AttributeUse, BlindSpot, Detail, TrainedModel } from "./page_data.js" */
/** @import { ShowEvidence } from "./types.js" */

const USES_SHOWN = 6;

/**
 * The evidence that the code lacks something: each use of the attribute, as a button that shows its line.
 * @param {Absence} absence
 * @param {ShowEvidence} show
 */
export function attributeUses({ sentence, uses }, show) {
  const spans = uses.map((use) => use.span);
  const inOneFile = spans.every((span) => span.file === spans[0].file && span.cell == null);
  /** @param {AttributeUse} use */
  const item = ({ column, action, span }) => {
    const text = span.excerpt.split("\n")[0].trim();
    const about = h("small", `${inOneFile ? `line ${span.line}` : spanPlace(span)} · ${column} is ${action}`);
    return button([about, h("span", text)], () => show({ code: span, path: spans }, { scroll: true }), {
      title: `${spanPlace(span)}: ${text}`,
    });
  };
  return [
    h("h4", "Uses of the protected attribute"),
    h("p.absence", withCode(sentence)),
    uses.length > 0 && firstFew(h("div.path-lines.uses"), uses, USES_SHOWN, item, "uses"),
  ];
}

/** @param {string[]} names */
const namesOf = (names) => names.map(named).join(", ");

/**
 * @param {TrainedModel[]} models
 * @param {ShowEvidence} show
 */
function modelsTable(models, show) {
  /** @param {string[]} names */
  const chips = (names) =>
    names.length
      ? h(
          "div.chips",
          names.map((name) => chip(named(name))),
        )
      : absent("none was found", "none");
  return (
    models.length > 0 &&
    tableCard(
      "Trained models",
      [
        { title: "Model", value: (model) => model.name, show: (model) => h("code", model.name) },
        {
          title: "Fitted at",
          value: (model) => spanPlace(model.span),
          show: (model) => evidenceButton({ code: model.span }, show),
        },
        { title: "It is", value: (model) => (model.delivered ? "delivered" : "reported") },
        {
          title: "Mitigations",
          value: (model) => model.mitigations.join(" "),
          show: (model) => chips(model.mitigations),
        },
        { title: "Fairness metrics", value: (model) => model.metrics.join(" "), show: (model) => chips(model.metrics) },
      ],
      models.toSorted((a, b) => Number(b.delivered) - Number(a.delivered)),
      "A delivered model is submitted, saved or served. A reported one is only evaluated.",
      8,
    )
  );
}

/**
 * @param {BlindSpot[]} spots
 * @param {ShowEvidence} show
 */
function blindSpotsTable(spots, show) {
  /** @param {BlindSpot} spot */
  const hidden = ({ kinds }) =>
    DATA.vocabulary.active_kinds.every((kind) => kinds.includes(kind)) ? "Any mitigation" : namesOf(kinds) || null;
  return (
    spots.length > 0 &&
    tableCard(
      "Not followed",
      [
        { title: "Cause", value: (spot) => spot.reason, show: (spot) => withCode(capital(spot.reason)) },
        {
          title: "Where",
          value: (spot) => spot.span && spanPlace(spot.span),
          show: (spot) => spot.span && evidenceButton({ code: spot.span }, show),
        },
        { title: "Could hide", value: hidden },
        { title: "To settle it", value: (spot) => spot.remedy, show: (spot) => withCode(capital(spot.remedy)) },
      ],
      spots,
      "What could be hidden here is undetermined, and is never called absent.",
      6,
    )
  );
}

/**
 * @param {Detail} detail
 * @param {ShowEvidence} show
 */
export function accountSection({ account }, show) {
  if (!account) return null;
  const { entry_points, models, blind_spots, absence } = account;
  /**
   * @param {string} file
   * @param {number} place
   */
  const entry = (file, place) => [
    place > 0 && ", ",
    evidenceButton({ code: { file, line: 1, excerpt: "" } }, show, file),
  ];
  const parts = [
    entry_points.length > 0 &&
      h("p.entry-points", `${entry_points.length > 1 ? "Entry points" : "Entry point"}: `, entry_points.map(entry)),
    modelsTable(models, show),
    blindSpotsTable(blind_spots, show),
    absence && !blind_spots.length && h("div.card", attributeUses(absence, show)),
  ];
  return parts.some(Boolean) && section("What was followed", null, parts);
}
