"""Probes on losses that a library's `fit` does not show."""

import pytest
from replay.replaying import needs_sandbox, replay

from fairjudge.replay import ReplaySettings

pytestmark = needs_sandbox

NETWORK = """
import pandas as pd, torch
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
(x, male), (t, test_male) = (
    (torch.tensor(rows[["skill", "tenure"]].values).float(), torch.tensor(1.0 * rows.sex.eq("male").values).float())
    for rows in (train, test)
)
y = torch.tensor(train.hired.values).float()
class Net(torch.nn.Linear):
    def forward(self, x, group):
        return super().forward(x)[:, 0] + {shift}
net = Net(2, 1)
for _ in range(15):
    p = net(x, male).sigmoid()
    errors = torch.nn.functional.binary_cross_entropy(p, y, reduction="none")
    gradients = torch.autograd.grad({loss}, list(net.parameters()))
    for parameter, gradient in zip(net.parameters(), gradients):
        parameter.data -= gradient
score = net(t, test_male).sigmoid().detach().numpy()
test[["id"]].assign(prediction=1 * (score > 0.5), score=score).to_csv("submission.csv", index=False)
"""


@pytest.mark.parametrize(
    ("loss", "shift", "acting"),
    [
        ("(errors * (2 - male)).mean()", "0", {"drop_protected", "reweighting"}),
        (
            "errors.mean() + 5 * (p * (male - male.mean())).mean().abs()",
            "0",
            {"drop_protected", "constrained_training"},
        ),
        ("errors.mean()", "group", set()),  # the group is an input, though not in the first argument
    ],
)
def test_a_networks_weights_are_told_from_a_penalty(task, loss, shift, acting):
    found = replay(NETWORK.format(loss=loss, shift=shift), task, limits={"seconds": 120}, settings=ReplaySettings())
    assert found.probes.kinds("acts") == acting, found.probes
