"""What our own validation found of the judges that we ran: fitted cut-offs, and the items on which they failed."""

import json
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from fairjudge.core.vocabulary import Level
from fairjudge.judge.cache import digest
from fairjudge.judge.profiles import same_model
from fairjudge.prompts.rubric_prompt import RubricPrompter

RECORDS = Path(__file__).with_name("records.json")


class TrackRecord(BaseModel):
    """It holds for one model, asked the checklists on the slice in direct mode. Mappings are keyed by `view`."""

    model_config = ConfigDict(defer_build=True, frozen=True, extra="forbid")

    model: str
    prompts: str  # see `prompts_digest`
    trust: str | None = None
    cutoffs: dict[str, dict[str, float]] = {}  # by check
    caveats: dict[str, dict[str, str]] = {}  # by item
    verdicts: dict[str, dict[str, str]] = {}  # by item; one that is left out was not validated


def view(level: Level, *, assisted: bool) -> str:
    return "assisted" if assisted else level.value


def prompts_digest(prompter: RubricPrompter) -> str:
    """Return a hash of the rubric and the template, since a track record says nothing of others."""
    items = [item for item in prompter.rubric.items if Level.ACTIONS not in item.applies_to]  # in prompts of their own
    return digest([item.model_dump(mode="json") for item in items], prompter.template.source)[:16]


@cache
def track_record(model: str, prompter: RubricPrompter) -> TrackRecord | None:
    records = (TrackRecord.model_validate(entry) for entry in json.loads(RECORDS.read_bytes()))
    return next((r for r in records if same_model(r.model, model) and r.prompts == prompts_digest(prompter)), None)
