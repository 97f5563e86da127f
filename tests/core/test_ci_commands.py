import io
import json
import re

from hypothesis import given
from hypothesis import strategies as st

from fairjudge.core.ci_commands import GuardedStream, without_commands

PIECES = st.sampled_from(["::", ":", "#", "##", "[", "error", " ", "\t", "\n", "\r", "\u200b", "\xa0", "\x00", "a"])


def has_command(text):
    seen = re.sub("[\u200b\x00]", "", text)
    return "##[" in seen or any(line.lstrip().startswith("::") for line in re.split("[\r\n]", seen))


@given(st.lists(st.lists(PIECES, max_size=6).map("".join), max_size=30))
def test_no_command_appears_however_the_text_is_written(writes):
    GuardedStream(out := io.StringIO()).writelines(writes)
    assert not has_command(out.getvalue())
    assert out.getvalue().replace("\\u005b", "[").replace("\\", "") == "".join(writes)


def test_a_command_that_is_written_a_character_at_a_time():
    GuardedStream(out := io.StringIO()).writelines("  ::error::a\nb ##[error]c x[::2]")
    assert out.getvalue() == "  :\\:error::a\nb ##\\u005berror]c x[::2]"


def test_json_means_the_same():
    value = {"text": "##[error]a\n::error::b"}
    safe = without_commands(json.dumps(value, indent=1))
    assert json.loads(safe) == value and not has_command(safe)
