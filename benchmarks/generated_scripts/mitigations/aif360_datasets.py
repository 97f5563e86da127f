"""Script text that the AIF360 mitigations share."""

AS_DATASET = """
def as_dataset(features, labels):
    table = features.assign(label=np.asarray(labels))
    return BinaryLabelDataset(df=table, label_names=["label"], protected_attribute_names=["sex"])
"""
GROUPS = 'unprivileged_groups=[{"sex": 0}], privileged_groups=[{"sex": 1}]'
REDUCTION_SCORES = "$model.predict(as_dataset($X, np.arange(len($X)) % 2)).scores.ravel()"
