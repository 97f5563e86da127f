import pandas as pd

FEATURES = ["income", "years_employed", "amount"]


def load(path):
    table = pd.read_csv(path)
    return table[FEATURES], table["outcome"]
