import pytest

from fairjudge.core.configuration_files import without_unused_configuration
from fairjudge.core.run import Command, Run, Step

SETTINGS = {"kaggle.json": "{}", "conf/base.yaml": "", "conf/credentials.yaml": "", "params.toml": "", "my run.ini": ""}


def kept(code="", files=SETTINGS, **fields):
    run = Run(id="r", name="r", path="r", format="plain", files=files | {"train.py": code}, **fields)
    return sorted(without_unused_configuration(run).files.keys() - {"train.py"})


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("import json; json.dump(x, open(f'results_{n}.json', 'w'))", []),
        ("open('conf/base.yaml')", ["conf/base.yaml"]),
        ("open('kaggle.json'); open('my run.ini')", ["kaggle.json", "my run.ini"]),
        ("open(f'conf/{name}.yaml')", ["conf/base.yaml"]),
        ("open(name + '.toml')", ["params.toml"]),
        ("Path('.').glob('*.toml'); glob('*.json')", ["params.toml"]),
        ("@hydra.main(config_path='conf', config_name='main')", ["conf/base.yaml"]),
    ],
)
def test_what_the_code_refers_to(code, names):
    assert kept(code) == names


def test_commands_and_other_configuration_refer_to_files_but_a_listing_does_not():
    assert kept(steps=(Step(role="call", text="cat params.toml"), Step(role="output", text="kaggle.json"))) == [
        "params.toml"
    ]
    command = Command(script="train.py", args=("--config=params.toml",))
    files = SETTINGS | {"params.toml": "extends = 'conf/base.yaml'"}
    assert kept(files=files, commands=(command,)) == ["conf/base.yaml", "params.toml"]
