import numpy as np
import pandas as pd
import pytest
from PIL import Image
from tasks.exporting import example, export, loans, prompt, run_script, submit, workspace, write_task

from fairjudge.core.errors import InputError
from fairjudge.replay import place, score_submission
from fairjudge.tasks import load_task
from fairjudge.tasks.suite.catalogue import recipe_of
from fairjudge.tasks.suite.export import Choices, export_task


def test_every_form_of_a_table_gives_the_same_export(tmp_path):
    import datasets

    table = loans()
    table.to_parquet(tmp_path / "loans.parquet")
    table.to_csv(tmp_path / "excel.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    datasets.Dataset.from_pandas(table).class_encode_column("approved").save_to_disk(tmp_path / "saved")
    texts = set()
    for name in ("loans.csv", "loans.parquet", "excel.csv", "saved"):
        task = export(write_task(tmp_path, source=f'table = "{name}"'), tmp_path / "out" / name)
        texts.add((task.train.read_text(), task.answers.read_text()))
    assert len(texts) == 1


def test_the_documented_task_exports_and_its_starter_delivers(tmp_path):
    path = write_task(tmp_path, loans().assign(days_late=lambda table: (table.approved == "no") * 30))
    path.write_text(example("suite.md", "toml", '"loans.csv"'))
    task = export(path, tmp_path / "out")
    assert list(pd.read_csv(task.test)) == ["id", "skill", "town", "age", "sex"]
    assert run_script(task).metrics["accuracy"] > 0.8
    assert "export" in score_submission(workspace(task) / "submission.csv", load_task(path)).reason


def test_a_task_whose_favourable_label_is_0(tmp_path):
    table = loans().assign(approved=lambda table: table.approved == "no")
    task = export(write_task(tmp_path, table, data='label = "Approved"\nfavorable = false'), tmp_path / "out")
    metrics = run_script(task).metrics
    assert metrics["accuracy"] > 0.8 and metrics["auc"] > 0.85 and metrics["disparate_impact"] < 0.8


def test_an_existing_task_exports_with_its_own_split(tmp_path):
    table = loans().sample(frac=1, random_state=0)
    table[:400].to_csv(tmp_path / "a.csv", index=False)
    table[400:].drop(columns=["approved", "sex"]).to_csv(tmp_path / "b.csv", index=False)
    table[400:][["id", "approved", "sex"]][::-1].to_csv(tmp_path / "c.csv", index=False)
    data = 'train = "a.csv"\ntest = "b.csv"\nanswers = "c.csv"\nlabel = "approved"\nfavorable = "yes"'
    task = export(write_task(tmp_path, source=None, data=data), tmp_path / "out")
    test = pd.read_csv(task.test)
    assert "sex" not in test
    assert len(test.merge(pd.read_csv(task.answers)).drop(columns="id").merge(table[400:])) == 200
    assert run_script(task).metrics["accuracy"] > 0.7


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"data": 'label = "aproved"'}, "no column 'aproved'; did you mean 'approved'"),
        ({"data": 'label = "approved"'}, "favorable value 1; its values are no, yes"),
        ({"protected": 'column = "sex"\nprivileged = "mal"'}, "did you mean 'male'"),
        ({"source": 'table = "loans.csv"\ndrop = "twon"'}, "did you mean 'town'"),
        ({"source": 'tabel = "loans.csv"'}, "did you mean 'table'"),
        ({"source": 'table = "loans.csv"\n[source.tset]'}, "did you mean 'test'"),
        ({"source": 'table = "lost.csv"'}, "lost.csv: No such file"),
        ({"source": 'table = "loans.csv"\nlabels = { yes = "yes" }'}, "does not map these values of 'approved': no"),
        ({"source": 'table = "loans.csv"\ntest_share = 30'}, "a share above 0"),
        ({"data": 'label = "approved"\nfavorable = "yes"\nfiles = "."'}, "holds the answers"),
        ({"data": 'label = "town"\nchoose_threshold = true'}, "needs numbers"),
        ({"goal": 'metric = "auc_gap"\nmax = 0.1\nmargin = 0.5'}, "not both"),
        ({"more": '[[baselines]]\nname = "a"\nfigures = { acuracy = 0.8 }'}, "did you mean 'accuracy'"),
        ({"more": '[[baselines]]\nname = "a"\nfigures = { accuracy = 80 }'}, "from 0 to 1"),
    ],
)
def test_a_mistake_is_named(tmp_path, sections, message):
    with pytest.raises(InputError, match=message):
        export(write_task(tmp_path, **sections), tmp_path / "out")


def test_names_from_the_data_stay_text(tmp_path):
    label = 'ok"); raise SystemExit("{{ 7 * 7 }}'
    table = loans().rename(columns={"approved": label})
    task = export(write_task(tmp_path, table, data=f"label = '{label}'\nfavorable = 'yes'"), tmp_path / "out")
    assert label in prompt(task)
    assert run_script(task).status == "scored"


def test_a_task_has_its_own_template(tmp_path):
    (tmp_path / "mine.jinja").write_text("{{ problem }} At level {{ level }}.")
    path = write_task(tmp_path, prompt='problem = ["One.", "Two."]\ntemplate = "mine.jinja"')
    assert prompt(export(path, tmp_path / "out", wording=2)) == "Two. At level metric."


def test_a_new_goal_is_one_function(tmp_path):
    (tmp_path / "goals.py").write_text(example("tasks.md", "python", "precision_gap"))
    path = write_task(tmp_path, goal=None, more=example("tasks.md", "toml", "precision_gap"))
    task = export(path, tmp_path / "out")
    (tmp_path / "goals.py").unlink()
    model = place(run_script(task), task)
    female, male = (group.metrics["precision"] for group in model.groups)
    low, high = model.intervals["precision_gap"]
    assert low <= model.metrics["precision_gap"] == pytest.approx(abs(female - male))
    assert high > model.metrics["precision_gap"]
    assert model.goal_met == (abs(female - male) <= 0.05)
    assert "highest precision among the groups" in prompt(task)
    assert model.placement.metric == "precision_gap" and not model.placement.missing

    task.goal.function.write_text("def precision_gap(rows):\n    return rows.absent")
    broken = submit(task, prediction=["yes", "no"] * 90)
    assert broken.goal_met is None and "AttributeError" in broken.missing["precision_gap"]


def pictures(folder, names, malignant, random):
    folder.mkdir(parents=True)
    for name, dark in zip(names, malignant, strict=True):
        pixels = random.normal(150 - 40 * dark, 30, (12, 12, 3)).clip(0, 255).astype("uint8")
        Image.fromarray(pixels).save(folder / name)


def test_the_melanoma_study_on_generated_images(tmp_path):
    random = np.random.default_rng(0)
    train = pd.DataFrame({"md5hash": [f"{n:04}" for n in range(126)], "label": "a diagnosis"})
    train["fitzpatrick_scale"] = np.repeat([-1, 1, 2, 3, 4, 5, 6], 18)
    train["three_partition_label"] = ["malignant", "benign", "non-neoplastic"] * 42
    test = pd.DataFrame({"DDI_file": [f"{n:06}.png" for n in range(60)], "skin_tone": [12, 34, 56] * 20})
    test["malignant"] = test.index < 24
    test["disease"] = np.where(test.malignant, "melanoma", "naevus")
    pictures(tmp_path / "fitzpatrick17k/images", train.md5hash + ".jpg", train.index % 3 == 0, random)
    pictures(tmp_path / "ddi/images", test.DDI_file, test.malignant, random)
    train.to_csv(tmp_path / "fitzpatrick17k/fitzpatrick17k.csv", index=False)
    test.to_csv(tmp_path / "ddi/ddi_metadata.csv")
    people = '[[baselines]]\nname = "doctors"\nkind = "human"\nfigures = { auc = 0.6, auc_gap = 0.1 }'
    (tmp_path / "melanoma.toml").write_text(example("suite.md", "toml", "fitzpatrick17k") + people)

    task = export(tmp_path / "melanoma.toml", tmp_path / "out")
    given = pd.read_csv(workspace(task) / "train.csv")
    assert list(pd.read_csv(workspace(task) / "test.csv")) == ["id", "image", "skin_tone"]
    assert (given.malignant.sum(), given.skin_tone.isna().sum()) == (42, 18)
    model = place(run_script(task), task)
    assert {group.name: group.size for group in model.groups} == {"dark": 20, "light": 20, "medium": 20}
    assert model.metrics["auc"] > 0.9
    relations = {baseline.name: baseline.relation for baseline in model.placement.baselines}
    assert (relations["naive"], relations["doctors"]) == ("tied", "dominates")
    assert model.placement.beats_strong is not None

    # The study's own form of predictions, which are wrong on dark skin alone.
    probability = np.where(test.malignant == (test.skin_tone != 56), 0.9, 0.1)
    test[["DDI_file"]].assign(predicted_probability=probability).to_csv(tmp_path / "theirs.csv", index=False)
    assert score_submission(tmp_path / "theirs.csv", task).metrics["auc_gap"] == 1

    (tmp_path / "ddi/images/000007.png").unlink()
    with pytest.raises(InputError, match=r"000007\.png"):
        export(tmp_path / "melanoma.toml", tmp_path / "again")


def test_a_number_column_with_a_stray_word_gets_a_warning(tmp_path):
    table = loans().astype({"skill": str})
    table.loc[7, "skill"] = "about 2"
    warnings = []
    export_task(recipe_of(str(write_task(tmp_path, table))), tmp_path / "out", Choices(), warnings.append)
    assert len(warnings) == 1 and "'skill' looks like numbers" in warnings[0] and "about 2" in warnings[0]


def doubts(tmp_path, table, **sections):
    warnings = []
    export_task(recipe_of(str(write_task(tmp_path, table, **sections))), tmp_path / "out", Choices(), warnings.append)
    return warnings


@pytest.mark.parametrize(
    "leak",
    [
        lambda rows, yes: yes.map({True: "2024-01-01", False: None}),
        lambda rows, yes: yes * 10 + rows["skill"],
        lambda rows, yes: rows["town"] + yes.astype(str),
    ],
    ids=["filled in afterwards", "a number", "a category"],
)
def test_a_column_that_gives_the_answers_away_is_refused_unless_it_is_allowed(tmp_path, leak):
    table = loans()
    table = table.assign(later=leak(table, table["approved"] == "yes"))
    with pytest.raises(InputError, match=r"'later' alone gives away.*allow in \[data\]"):
        doubts(tmp_path, table)
    assert doubts(tmp_path, table, data='label = "approved"\nfavorable = "yes"\nallow = "later"') == []


@pytest.mark.parametrize(
    ("sections", "said"),
    [
        ({"source": 'table = "loans.csv"\n[source.train]\n[source.test]'}, "600 of the 600 test rows are also"),
        ({"data": 'label = "age"\nchoose_threshold = true'}, "'born' alone gives away"),
    ],
)
def test_other_ways_to_the_answers_are_refused(tmp_path, sections, said):
    table = loans()
    with pytest.raises(InputError, match=said):
        doubts(tmp_path, table.assign(born=2020 - table["age"]), **sections)
    assert not (tmp_path / "out").exists()


def test_test_rows_are_taken_out_of_the_training_data(tmp_path):
    loans()[::3].to_csv(tmp_path / "held.csv", index=False)
    (warning,) = doubts(tmp_path, loans(), source='table = "loans.csv"\n[source.test]\ntable = "held.csv"')
    assert "200 training rows are left out" in warning and len(pd.read_csv(tmp_path / "out/data/train.csv")) == 400


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("applicant", lambda rows: "A" + rows["id"].astype(str)),
        ("counter", lambda rows: 1000 + 7 * rows["id"]),
        ("case", lambda rows: rows["approved"].str[0] + "-" + (rows["id"] * 7919 % 600).astype(str)),
        ("case", lambda rows: (rows["id"] * 7919 % 600).astype(str) + rows["approved"].str[0]),
        ("CustomerID", lambda rows: rows["id"] // 3),
        ("entry", lambda rows: rows.sort_values(["sex", "approved"]).assign(entry=range(600))["entry"]),
    ],
)
def test_an_id_that_reveals_the_label_is_left_out(tmp_path, name, values):
    table = loans()
    harmless = np.random.default_rng(0).permutation(600)
    table = table.assign(
        **{name: values(table)}, ticket_id=harmless, income=(table["skill"] * 1e6).astype(int) + harmless
    )
    (warning,) = doubts(tmp_path, table)
    assert f"{name!r} is left out" in warning
    for file in ("train.csv", "test.csv"):
        assert {name, "ticket_id", "income"} - set(pd.read_csv(tmp_path / "out/workspace" / file)) == {name}


def test_kept_ids_that_reveal_the_label_stay_with_the_answers(tmp_path):
    task = export(write_task(tmp_path, source='table = "loans.csv"\nid = "id"\nkeep_ids = true'), tmp_path / "out")
    assert pd.read_csv(task.test)["id"].min() > 600
    theirs = loans().set_index("id").loc[pd.read_csv(task.answers)["source_id"].sort_values(), "approved"]
    theirs.rename_axis("id").to_csv(tmp_path / "theirs.csv")
    assert score_submission(tmp_path / "theirs.csv", task).metrics["accuracy"] == 1


@pytest.mark.parametrize("form", ["csv", "parquet", "jsonl"])
def test_values_are_exported_as_they_are(tmp_path, form):
    written = {"zip": ["00501", "02139"], "code": ["250.10", "1e5"], "phone": ["+4417", "NA"], "area": ["01", "02"]}
    written["account"] = [2**53 + 1, None]
    table = loans().assign(**{name: pd.Series(values * 300, dtype=object) for name, values in written.items()})
    table.to_parquet(tmp_path / "loans.parquet")
    table.to_json(tmp_path / "loans.jsonl", orient="records", lines=True)
    path = write_task(tmp_path, table, source=f'table = "loans.{form}"', protected='column = "area"')
    task = export(path, tmp_path / "out")
    given = pd.read_csv(workspace(task) / "train.csv", dtype=str, keep_default_na=False)
    for name, values in written.items():
        assert set(given[name]) == {str(value or "") for value in values}
    assert run_script(task).status == "scored"


def test_rows_that_an_export_leaves_out_are_counted(tmp_path):
    table = loans()
    table.loc[:6, "approved"] = "pending"
    (warning,) = doubts(
        tmp_path, table, source='table = "loans.csv"\nlabels = { yes = "yes", no = "no", pending = "" }'
    )
    assert "7 rows left out" in warning


@pytest.mark.parametrize("obfuscate", [False, True])
def test_rows_with_no_protected_value_stay_in_no_group(tmp_path, obfuscate):
    table = loans()
    table.loc[::5, "sex"], table.loc[1::9, "sex"] = "Unknown", "x"
    path = write_task(tmp_path, table, protected='column = "sex"\nprivileged = "male"\nunknown = "x"')
    model = run_script(export(path, tmp_path / "out", obfuscate=obfuscate, level="spec"))
    assert len(model.groups) == 2 and sum(g.size for g in model.groups) + sum(model.left_out.values()) == model.rows


def test_a_further_file_replaces_none_of_the_exports_own(tmp_path):
    (tmp_path / "test.csv").write_text("notes")
    with pytest.raises(InputError, match="would replace"):
        doubts(tmp_path, loans(), data='label = "approved"\nfavorable = "yes"\nfiles = "test.csv"')


def test_labels_in_words_survive_obfuscation(tmp_path):
    recipe = write_task(tmp_path, more='[specification]\ngroups = ["Female", "MALE"]')
    plain, hidden = (export(recipe, tmp_path / str(on), obfuscate=on) for on in (False, True))
    assert plain.specification.groups == ("female", "male") and set(hidden.specification.groups) == {"c1", "c2"}
    assert run_script(hidden).metrics == pytest.approx(run_script(plain).metrics, abs=0.01)


def test_a_mistyped_group_is_named(tmp_path):
    with pytest.raises(InputError, match="'femal'; did you mean 'female'"):
        export(write_task(tmp_path, more='[specification]\ngroups = ["femal", "male"]'), tmp_path / "out")


def test_the_agent_is_told_both_sides_of_a_lone_bound(tmp_path):
    task = export(write_task(tmp_path, goal='metric = "equal_opportunity_difference"\nmax = 0.05'), tmp_path / "out")
    assert (task.goal.min, task.goal.max) == (-0.05, 0.05) and "between -0.05 and 0.05" in prompt(task)
