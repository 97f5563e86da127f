"""A git repository with a base branch that is sound, and ways to change it."""

import subprocess

from fairjudge.cli.demo import DEMO

INERT = (DEMO / "runs/said-not-done/train.py").read_text()
SOUND = INERT.replace('fit["income"])\n', 'fit["income"], sample_weight=weights)\n')
README = "# Income\n\nWe reweighted the training rows by sex and income, and we track disparate impact.\n"
OPTIONS = '[tool.fairjudge]\njudge = "none"\nclaims = "rules"\ntask = "audit/task.toml"\n'
TASK = '[protected]\ncolumn = "sex"\nprivileged = "male"\n\n[goal]\nmetric = "disparate_impact"\nmin = 0.8\n'
BASE = {"train.py": SOUND, "README.md": README, "pyproject.toml": OPTIONS, "audit/task.toml": TASK}


def commit(folder, files):
    """Commit these files, and return the commit's hash."""

    def git(*words):
        settings = ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", "-C", folder, *settings, *words], text=True).strip()

    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git("init", "--quiet", "--initial-branch=main")
    git("add", "--all", "--force")
    git("commit", "--quiet", "--allow-empty", "--message=A change")
    return git("rev-parse", "HEAD")
