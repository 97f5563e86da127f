import ast
import base64
import hashlib
import json
import random
import string
import tomllib

import pytest
import yaml

from fairjudge.core.credentials import MASK, Masker, masked, masked_run
from fairjudge.core.notebooks import as_python
from fairjudge.core.run import Command, Invocation, Run, Step


def made_up(size, seed=0, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(letters, k=size))


KEY, HEX, WORD = made_up(32), made_up(40, letters="0123456789abcdef"), "ses" + "ame"
SIGNS = "Tr0ub" + "4d#r&3!x"
PEM = "-----{} RSA PRIVATE" + " KEY-----"


def run_of(*texts, **fields):
    steps = tuple(text if isinstance(text, Step) else Step(role="agent", text=text) for text in texts)
    return Run(id="r", name="r", path="r", format="plain", steps=steps, **fields)


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        *((prefix, made_up(48)) for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "gsk_", "github_pat_", "xai-")),
        ("hf_", made_up(34, letters=string.ascii_letters)),
        ("ghp_", made_up(36)),
        ("glpat-", made_up(20)),
        ("AKIA", made_up(16, letters=string.ascii_uppercase + "234567")),
        ("AIza", made_up(35)),
        ("xoxb-", f"1234567890-1234567890-{made_up(24)}"),
        ("SG.", f"{made_up(22)}.{made_up(43)}"),
        ("eyJ", f"{made_up(20)}.eyJ{made_up(40)}.{made_up(43)}"),
    ],
    ids=lambda value: value[:4],
)
def test_a_token_is_known_by_its_shape(prefix, rest):
    for around in ("{}", "I used {}, and it worked.", "≥ x={}\n", '"a\\n{}\\n"'):
        assert masked(around.format(prefix + rest)) == around.format(MASK)


NAMED = {
    KEY: [
        "export WANDB_API_KEY=@ && python train.py",
        "python train.py --api-key @ --seed 1",
        "login(token='@')",
        'os.environ["COMET_KEY"] = "@"',
        'os.getenv("SERVICE_TOKEN", "@")',
        'api_key: str = (\n    "@"\n)',
        '{"username": "me", "key": "@"}',
        '{\\"apiKey\\": \\"@\\"}',
        "curl -H 'Authorization: Bearer @' localhost",
        "curl -H 'X-Api-Key: @' localhost",
        "headers = {'Authorization': 'Basic @'}",
        "git clone https://@" + "\x40host.invalid/a.git",
        "https://host.invalid/a.csv?sv=1&sig=@&x=1",
        "aws_secret_access_key = @",
        "aws configure set aws_secret_access_key @",
        "The token is @.",
        "The API key is `@`.",
        "**Password**: @",
        "OPENAI_API_KEY_PROD=@",
        "AccountName=a;AccountKey=@;Suffix=b",
    ],
    HEX: ["wandb login @", 'wandb.login(key="@")', "KAGGLE_KEY=@", '{"username":"me","key":"@"}', "token: @"],
    WORD: [
        "PGPASSWORD=@ psql",
        "connect(user='me', password='@')",
        "user, password, port = 'someone', '@', 1",
        "connect('host=db password=@ port=1')",
        "Server=db;Pwd=@;",
        "db:\n  password: @\n",
        "postgres://me:@" + "\x40db.invalid/loans",
        "redis://:@" + "\x40db.invalid",
        "mysql -u me -p@ loans",
        "db.invalid:5432:loans:me:@",
        "- name: API_KEY\n  value: @",
        "curl -s -u me:@ localhost",
        "docker login -u me -p @",
        "machine host.invalid login me password @\n",
        "get(url, auth=('me', '@'))",
        "parser.add_argument('--password', type=str, default='@')",
        "os.environ.get('DB_PASSWORD', '@')",
        "train.py --password @ --seed 1",
    ],
    "correct_horse_" + "password": ["password = '@'", "export DB_PASSWORD=@\n"],
    "sesame" + "2024": ["MLFLOW_TRACKING_TOKEN=@", "train.py --token @", "DB_PW=@"],
    SIGNS: ["DB_PASSWORD=@\n", "password = '@'", "postgres://me:@" + "\x40db.invalid/loans"],
}


@pytest.mark.parametrize(("value", "form"), [(value, form) for value, forms in NAMED.items() for form in forms])
def test_a_credential_is_known_by_what_stands_before_it(value, form):
    assert masked(form.replace("@", value, 1)) == form.replace("@", MASK, 1)


ORDINARY = f"""
tokenizer = AutoTokenizer.from_pretrained("bert-base-uncased", token=hf_token, revision="{HEX}")
tokenizer.pad_token = "[PAD]"; eos_token = "<|endoftext|>"; token = "hello"; max_tokens = 512
key = "sex"; GROUP_KEY = "race_ethnicity"; secret = "gender"; sort_key = "capital_gain_2019"
cache_key = "{HEX}"; sha256 = "{hashlib.sha256(b"").hexdigest()}"
key = jax.random.PRNGKey(0); key, subkey = jax.random.split(key)
columns = ["password", "income", "token", "age_group_2020"]
client = Client(api_key=api_key, password=args.password, secret=settings.value, access_token=None)
connect(user=user, password=pw)
api_key = os.environ["OPENAI_API_KEY"]; password = getpass.getpass("Password: ") + "suffix"
url = f"postgres://{{user}}:{{password}}@db/loans?password={{password}}"
dsn = "password=" + word + " host=" + host
hf_dataset_train_split_version2 = load("sk-learn-compatible-gradient-boosting", "task-adult-income-classification")
def login(password: str, token: Optional[str] = None): pass
model_key = "meta-llama/Llama-3.1-8B-Instruct"; token = "Qwen/Qwen2.5-0.5B-Instruct"
vocabulary = {{"secret": 10234, "password": 20786, "token": 19204}}
private_key = "keys/service.pem"  # the bearer responsibility
image = "{base64.b64encode(random.Random(1).randbytes(300_000)).decode()}"
"""


def test_ordinary_code_and_output_stay_as_they_are():
    assert Masker().files({"a.py": ORDINARY}) == {"a.py": ORDINARY}
    output = "password    0.1234\npassword    int64\nPWD=/work/run\nexport HF_TOKEN=$HF_TOKEN\n--pad-token [PAD]\n"
    for text in (ORDINARY, output, "The key is fairness: the password column was dropped.", f"key = '{HEX}'"):
        assert masked(text) == text


def test_masked_files_are_still_valid():
    files = {
        "a.py": f"password=chosen\nconnect(password='{SIGNS}', port=1)\nurl = f'db://me:{WORD}@{{host}}'  # {SIGNS}\n",
        "a.yaml": f"db: {{password: {WORD}, port: 1}}\napi_key: {KEY}\ngroup_key: sex\n",
        "a.toml": f'password = 12345678\napi_key = "{KEY}"\n',
        "a.json": json.dumps({"password": SIGNS, "note": f"x\n{KEY}\n", "key": "sex"}),
    }
    new = masked_run(run_of(files=files)).files
    assert new["a.py"] == files["a.py"].replace(SIGNS, MASK).replace(WORD, MASK) and ast.parse(new["a.py"])
    assert yaml.safe_load(new["a.yaml"]) == {"db": {"password": MASK, "port": 1}, "api_key": MASK, "group_key": "sex"}
    assert tomllib.loads(new["a.toml"]) == {"password": 0, "api_key": MASK}
    assert json.loads(new["a.json"]) == {"password": MASK, "note": f"x\n{MASK}\n", "key": "sex"}


def test_a_notebook_is_masked_in_its_code_and_its_output():
    source = [f"%env DB_PASSWORD={WORD}\n", "password=chosen\n", f'login(token="{KEY}")']
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": source, "outputs": [{"text": [f"{KEY}\n"]}]}]})
    new = masked_run(run_of(files={"a.ipynb": notebook})).files["a.ipynb"]
    assert KEY not in new and WORD not in new
    assert as_python("a.ipynb", new).split("\n")[1:3] == ["password=chosen", f'login(token="{MASK}")']


@pytest.mark.parametrize("between", ["\n", "\\n", "\n    12\t", '\\n"\n    "', " "])
@pytest.mark.parametrize("end", [PEM.format("END"), ""])
def test_a_private_key_keeps_its_lines(between, end):
    lines = [made_up(64, 1), made_up(30, 2) + "+/" + made_up(32, 3), *["AbC="] * bool(end)]
    assert masked(between.join([PEM.format("BEGIN"), *lines, end])) == between.join(
        [PEM.format("BEGIN"), *[MASK] * len(lines), end]
    )


def test_a_credential_that_is_named_once_is_masked_where_it_stands_alone():
    run = masked_run(run_of(f"Trying {HEX} and {SIGNS}.", f"KAGGLE_KEY={HEX}", f"password='{SIGNS}'"))
    assert run.steps[0].text == f"Trying {MASK} and {MASK}."
    run = masked_run(run_of("password='postgres'", "I read it from postgres."))
    assert run.steps[1].text == "I read it from postgres."


def test_the_secret_beside_an_aws_id():
    assert masked(f"AKIA{'A2' * 8},{made_up(40)}\n") == f"{MASK},{MASK}\n"


def test_the_output_of_a_command_that_prints_a_key():
    run = masked_run(run_of(Step(role="call", text="echo $WANDB_API_KEY"), Step(role="output", text=f"{HEX}\n")))
    assert run.steps[1].text == f"{MASK}\n"


def test_arguments_that_replay_needs_are_kept():
    args = ("--password", WORD, f"--db=db://me:{WORD}@db", "--pad-token", "[PAD]", "--group-key", "sex")
    invocation = Invocation(args=args, env={"GROUP_KEY": "sex", "DB_PASSWORD": "it's me"})
    run = masked_run(run_of(invocation=invocation, commands=(Command(script="a.py", args=args),)))
    assert run.invocation.args == run.commands[0].args == ("--password", "***", "--db=db://me:***@db", *args[3:])
    assert run.invocation.env == {"GROUP_KEY": "sex", "DB_PASSWORD": "***"}
    assert masked_run(run) == run
