import pytest

from fairjudge.core.errors import InputError
from fairjudge.judge import model_family
from fairjudge.judge.profiles import find_profile, load_profiles, split_spec


def written(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.toml"
    path.write_text(text, encoding=encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_users_add_profiles_and_adjust_bundled_ones(tmp_path, encoding):
    (tmp_path / "tuned").mkdir()
    text = '[profiles.gemma]\r\ncontext = 4096\r\n[profiles.ours]\r\nmodel = "tuned"\r\nfamily = "Gemma"\r\n'
    known = load_profiles(written(tmp_path, text, encoding))
    assert (known["gemma"].context, known["gemma"].dtype) == (4096, "bfloat16")
    assert (known["ours"].model, known["ours"].maker) == (str(tmp_path / "tuned"), "gemini")
    assert set(known) == {"gemma", "granite", "deepseek", "deepseek-r1", "granite-2b", "ours"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[profiles", "not valid TOML"),
        ("", "the file is empty"),
        ('[ours]\nmodel = "a/b"', "found ours"),
        ('[profiles]\nours = "a/b"', "must be a table"),
        ('version = 2\n[profiles.x]\nmodel = "a/b"', "upgrade"),
        ("[profiles.x]\ncontext = 4096", "model: Field required"),
        ('[profiles.x]\nmodel = "a/b"\ntemprature = 1', "temprature"),
        ('[profiles.x]\nmodel = "a/b"\ntemperature = 0', "greater than 0"),
        ('[profiles.none]\nmodel = "a/b"', "not 'none'"),
        ('[profiles.gemma]\nmodel = "google/gemma-3-4b-it"', "give google/gemma-3-4b-it another"),
        ('[profiles.qwen2.5]\nmodel = "a/b"', "in quotes"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        load_profiles(written(tmp_path, text))


@pytest.mark.parametrize(
    ("spec", "parts"),
    [
        ("gemma", ("gemma", None)),
        ("http://me:a@b@localhost/v1", ("", "http://me:a@b@localhost/v1")),
        ("a/b@https://me:pw@localhost/v1", ("a/b", "https://me:pw@localhost/v1")),
    ],
)
def test_specs(spec, parts):
    assert split_spec(spec) == parts


def test_mistyped_specs_get_a_hint():
    with pytest.raises(InputError, match="starts with http"):
        split_spec("gemma@localhost:8000/v1")
    with pytest.raises(InputError, match="Did you mean gemma"):
        find_profile("gema", load_profiles())


def test_a_copy_of_a_model_has_its_quirks_but_not_its_name(tmp_path):
    known = load_profiles()
    (folder := tmp_path / "granite-3.3-2b-instruct").mkdir()
    assert find_profile("ibm-granite/granite-3.3-2b-instruct", known) == known["granite-2b"]
    copy = find_profile(str(folder), known)
    assert copy.system == known["granite-2b"].system
    assert copy.name not in known


@pytest.mark.parametrize(
    ("family", "names"),
    [
        ("gemini", "google/gemma-3-27b-it gemini-2.5-pro models/Gemini-1.5 medgemma-4b"),
        ("claude", "claude-3-7-sonnet-20250219 us.anthropic.claude-opus-4 Sonnet-4.5"),
        ("gpt", "gpt-4o o3-mini openai/o1 azure/GPT4 gpt-oss-20b codex-mini"),
        ("llama", "meta-llama/Meta-Llama-3.1-8B codellama:13b"),
        ("qwen", "openai/qwen3-32b Qwen/QwQ-32B ollama/qwen2.5"),
        ("mistral", "mistralai/Mixtral-8x7B codestral-latest Ministral-8B devstral"),
        ("deepseek", "deepseek-ai/DeepSeek-R1-Distill-Qwen-32B deepseek-chat"),
        ("granite", "ibm-granite/granite-3.3-2b-instruct"),
        (None, "aide solo1 dolphin ollama/unknown EleutherAI/gpt-j-6b octopus"),
    ],
)
def test_families(family, names):
    assert {name: model_family(name) for name in names.split()} == dict.fromkeys(names.split(), family)
