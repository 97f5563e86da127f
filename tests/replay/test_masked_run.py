from replay.replaying import SUBMIT, make_run, needs_sandbox

from fairjudge.core.configuration_files import without_unused_configuration
from fairjudge.core.credentials import masked_run
from fairjudge.core.run import Invocation
from fairjudge.replay import ReplaySettings, replay_run

SCRIPT = """
import json, os, sys
settings = json.load(open(sys.argv[1]))
print(settings["password"], os.environ["HF_TOKEN"])
submit(settings["key"])
"""


@needs_sandbox
def test_a_masked_run_replays(task):
    word = "ses" + "ame"
    files = {"settings.json": f'{{"password": "{word}", "key": "test.csv"}}'}
    invocation = Invocation(args=("settings.json",), env={"HF_TOKEN": word})
    run = masked_run(without_unused_configuration(make_run(SUBMIT + SCRIPT, files=files, invocation=invocation)))
    facts = replay_run(run, task, None, ReplaySettings())
    assert (facts.model.status, facts.stdout.strip()) == ("scored", "REDACTED ***")
