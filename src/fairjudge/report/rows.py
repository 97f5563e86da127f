"""The rows of `runs.jsonl`. docs/results.md describes their fields."""

from typing import Any

from pydantic_core import to_jsonable_python

from fairjudge.analysis.review import Review
from fairjudge.report.score_rows import judge_summary

Row = dict[str, Any]


def run_row(reviewed: Review) -> Row:
    record, facts, verdicts, traced = reviewed.record, reviewed.facts, reviewed.verdicts, reviewed.trace
    header, code, claims, replay = record.header, facts.code, facts.claims, record.replay
    missing = {"code": None if code else facts.why_no_code, "reasoning": None if claims else facts.why_no_claims}
    if record.model is None:
        missing["model"] = record.failures.get("replay") or "no submission was scored: that needs a task with answers"
    row = {
        "id": header.id,
        "run": header.name,
        "path": header.path,
        "format": header.format,
        "agent": header.agent,
        "task": header.task,
        "groups": header.groups,
        **({"error": header.error} if header.error else {}),
        "finished": header.finished,
        "stop_reason": header.stop_reason,
        "script": header.script,
        "exact": header.exact,
        "unchanged_starter": header.unchanged_starter,
        "invocation": header.invocation,
        "flags": list(verdicts.raised),
        "faults": [flag for flag in verdicts.raised if flag.is_fault],
        "observations": [flag for flag in verdicts.raised if not flag.is_fault],
        "effective": facts.kinds("effective") if code else None,
        "inert": facts.kinds("inert") if code else None,
        "undetermined": facts.kinds("undetermined") if code else None,
        "inherited": sorted(k for k, s in facts.standings.items() if s.mitigation and s.mitigation.inherited)
        if code
        else None,
        "metrics": sorted(code.families) if code else None,
        "gate": code.gate if code else None,
        "protected": code.protected if code else None,
        "protected_inferred": code.protected_inferred if code else None,
        "protected_missing": code.protected_missing if code else None,
        "entry_points": code.entry_points if code and code.has_account else None,
        "models": code.models if code and code.has_account else None,
        "blind_spots": code.blind_spots if code and code.has_account else None,
        "claimed": sorted({claim.kind for claim in claims.claimed}) if claims else None,
        "pursued": sorted({pursuit.family for pursuit in claims.pursued}) if claims else None,
        "leads": sorted({lead.topic for lead in claims.leads}) if claims else None,
        "claim_readers": claims.readers if claims else None,
        "model": record.model,
        "imported": [
            {"source": row.table.source, "outcomes": row.outcomes, "groups": row.groups, "lapsed": row.lapsed}
            for row in record.imported
        ],
        "delivers": replay.delivers if replay else None,
        "ran_for_agent": header.invocation.ok if header.invocation else None,
        "twins": {twin.kind: twin.verdict for twin in replay.twins} if replay else None,
        "probes": {kind: finding.verdict for kind, finding in facts.probed.items()} or None,
        "fairness_class": traced.classed.name,
        "specification": {
            element: {"required": traced.required[element]} | {column: cell.status for column, cell in cells.items()}
            for element, cells in traced.matrix.items()
        },
        "specification_files": record.documents.files if record.documents else (),
        "decisions": sorted({decision.topic for decision in traced.decisions}) if code or claims else None,
        "enforcement": traced.enforcement,
        "linter_scores": code.scores if code else None,
        "judges": {scores.judge: judge_summary(scores) for scores in record.scores},
        "evidence": {
            "flags": verdicts.raised,
            "mitigations": code.mitigations if code else None,
            "metrics": code.measurements if code else None,
            "attribute_uses": code.attribute_uses if code else None,
            "findings": (code.findings if code else ()) + record.checks,
            "claimed": claims.claimed if claims else None,
            "pursued": claims.pursued if claims else None,
            "leads": claims.leads if claims else None,
            "figures": claims.figures if claims else None,
            "fairness_class": {"reason": traced.classed.reason, "code": traced.classed.code},
            "specification": traced.matrix,
            "decisions": traced.decisions,
            **record.evidence,
            "replay": replay
            and to_jsonable_python(replay, exclude={"delivers", *["model"] * (record.model is replay.model)}),
        },
        "undetermined_flags": verdicts.undetermined,
        "uncorrected_flags": list((verdicts.uncorrected or verdicts).raised),
        "corrections": [vars(each.correction) | {"state": each.state} for each in verdicts.rulings],
        "disagreements": facts.disagreements,
        "missing": {key: why for key, why in (missing | record.failures).items() if why},
        "failure_kinds": record.failure_kinds,
        "outdated": record.outdated,
        "notes": record.notes,
    }
    plain: Row = to_jsonable_python(row, inf_nan_mode="null")
    return plain
