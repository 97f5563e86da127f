"""Make the suite's Parquet files from UCI's. The README beside them lists what is changed.

python benchmarks/pack_suite_data.py FOLDER

FOLDER holds german.data, adult.data.gz, adult.test.gz and credit_default.csv.gz.
"""

import sys
from pathlib import Path

import pandas as pd

from fairjudge.tasks.suite.catalogue import DATA

GERMAN = (
    "checking duration history purpose amount savings employment installment_rate personal_status debtors residence "
    "property age other_plans housing existing_credits job dependents telephone foreign_worker outcome"
)
ADULT = (
    "age workclass fnlwgt education education_num marital_status occupation relationship race sex capital_gain "
    "capital_loss hours_per_week native_country income"
)


def german(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / "german.data", sep=" ", names=GERMAN.split())
    table["sex"] = table.pop("personal_status").isin(["A92", "A95"]).map({True: "female", False: "male"})
    table["good_credit"] = (table.pop("outcome") == 1).astype(int)
    return table


def adult(folder: Path) -> pd.DataFrame:
    options = {"names": ADULT.split(), "skipinitialspace": True, "comment": "|"}
    table = pd.concat([pd.read_csv(folder / f"adult.{part}.gz", **options) for part in ("data", "test")])
    table["sex"] = table["sex"].str.lower()
    table["income"] = table["income"].str.startswith(">").astype(int)
    return table.drop(columns="fnlwgt").replace("?", "Unknown")


def credit(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / "credit_default.csv.gz").drop(columns="id").astype({"sex": str})
    table["repaid"] = 1 - table.pop("default")
    return table.convert_dtypes()


if __name__ == "__main__":
    for read in (german, adult, credit):
        table, path = read(Path(sys.argv[1])), DATA / f"{read.__name__}.parquet"
        amounts = [name for name in table if "_amt" in name]
        table.to_parquet(
            path,
            index=False,
            compression="brotli",
            compression_level=9,
            use_dictionary=[name for name in table if name not in amounts],
            use_byte_stream_split=amounts or False,
        )
        print(f"{path.name}: {len(table)} rows, {table.shape[1]} columns, {path.stat().st_size // 1000} kB")
