"""What each judge answered, stored as `scores:JUDGE` and `probes:JUDGE`."""

from fairjudge.core.score_facts import Probes, ScoreFacts
from fairjudge.pipeline.stages import Stage

# Raise a version when a change to `judge/` or `prompts/` alters what is asked, or how a reply is read.
# Replies are cached, so a retry repeats only the calls that never got one.
SCORES = Stage(name="scores", result=ScoreFacts, version="1", costly=True, retry=lambda scores: scores.failures)
PROBES = Stage(name="probes", result=Probes, version="1", costly=True, retry=lambda probes: probes.failed)
