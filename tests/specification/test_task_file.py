import pytest

from fairjudge.core.errors import InputError
from fairjudge.core.specification import Action, MitigationStage, Specification
from fairjudge.tasks import load_task
from fairjudge.tasks.specification import may_stop_delivery, whole_specification

BASE = '[protected]\ncolumn = "sex"\nprivileged = "male"\n[goal]\nmetric = "disparate_impact"\nmin = 0.8\n'


@pytest.fixture
def load(tmp_path):
    def loaded(section, base=BASE):
        (tmp_path / "t.toml").write_text(f"{base}[specification]\n{section}\n")
        return load_task(tmp_path / "t.toml")

    return loaded


def test_nothing_is_said_twice_and_the_default_is_to_warn(load):
    whole = whole_specification(load("", f'[data]\nlabel = "y"\nfavorable = 0\n{BASE}'))
    assert whole == Specification(protected=("sex",), privileged=("male",), label="y", favorable="0")
    assert whole.action is Action.WARN
    assert whole_specification(load("")).favorable is None


@pytest.mark.parametrize(
    ("written", "stages"),
    [
        ('"Pre-processing"', [MitigationStage.PRE]),
        ('["post", "inprocessing"]', [MitigationStage.IN, MitigationStage.POST]),
        ('"any"', list(MitigationStage)),
    ],
)
def test_stages_as_people_spell_them(load, written, stages):
    assert list(load(f"mitigation_stage = {written}").specification.stages) == stages


@pytest.mark.parametrize(
    ("section", "base", "message"),
    [
        ('on_mis = "block"', BASE, "did you mean 'on_miss'"),
        ('on_miss = "blok"', BASE, "did you mean 'block'"),
        ('mitigation_stage = "postprocesing"', BASE, "did you mean 'post_processing'"),
        ("accuracy_floor = 75", BASE, "write 0.75"),
        ("accuracy_floor = nan", BASE, "accuracy_floor"),
        ('metric = "auc_gap"', BASE, r"belongs in \[goal\]"),
        ('on_miss = "block"', BASE.replace("min = 0.8\n", ""), "nothing to miss"),
        ("report_by_group = true", "", r"needs a column in \[protected\]"),
    ],
)
def test_mistakes_are_named(load, section, base, message):
    with pytest.raises(InputError, match=rf"t\.toml.*{message}"):
        load(section, base)


@pytest.mark.parametrize(
    ("text", "stops"),
    [
        ("on_miss = block", True),
        ('onmiss = "block"', True),
        ('on_miss = "warn"', False),
        ('# on_miss = "block"', False),
    ],
)
def test_a_broken_file_still_shows_whether_it_was_meant_to_gate(text, stops):
    assert may_stop_delivery(f"[specification]\n{text}\n") is stops
