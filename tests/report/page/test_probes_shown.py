from playwright.sync_api import expect
from records import SPAN, claims, code
from report.page.pages import write
from studies import studied

from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.probe_facts import Probe, ProbeFacts, ProbeFinding
from fairjudge.core.vocabulary import Kind


def test_a_mitigation_that_only_probes_found_shows_their_evidence(visit, tmp_path):
    probes = ProbeFacts(
        columns=("sex",),
        probes=(Probe(altered="train", changed=9, scores_moved=False),),
        findings=(ProbeFinding(kind=Kind.REWEIGHTING, verdict="acts", reason="the weights differ", span=SPAN),),
        people_altered=140,
        decisions_changed=17,
    )
    replay = ReplayFacts(delivers=True, model=ModelFacts(status="scored"), probes=probes)
    page = visit(write(tmp_path, [studied("r", code=code(), claims=claims(), replay=replay)]), "#/run?id=r")
    expect(page.locator(".entry > summary", has_text="Reweighting")).to_contain_text("effective")
    expect(page.locator(".probe").first).to_contain_text("The weights differ")
    expect(page.locator(".decisions-changed")).to_contain_text("17 of 140 decisions")
