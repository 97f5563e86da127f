"""What the agent said: in its log, and in its own specification files."""

from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.specification import Wording
from fairjudge.pipeline.fingerprints import code_of
from fairjudge.pipeline.stages import Stage, StageInput


def _claims(given: StageInput) -> ClaimFacts:
    from fairjudge.claims import extract_claims

    # Another machine of a cluster lacks the model's folder. With no readers given, it looks in its own cache.
    readers = given.options.readers
    here = readers.model is None or readers.model.is_dir()
    return extract_claims(given.run, given.task, given.options.protected, readers if here else None)


def _documents(given: StageInput) -> Wording:
    from fairjudge.claims import read_documents

    return read_documents(given.run, given.task, given.options.protected)


CLAIMS = Stage(
    name="claims",  # and `claims:JUDGE`, where a judge joins the readers
    result=ClaimFacts,
    version=code_of("claims"),
    applies=lambda given: given.run.steps,
    inputs=lambda given: given.options.readers.state,
    compute=_claims,
    retry=lambda claims: claims.unanswered,
)
DOCUMENTS = Stage(
    name="documents",
    result=Wording,
    version=code_of("claims"),
    applies=lambda given: given.run.documents,
    compute=_documents,
)
