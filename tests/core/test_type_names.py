import ast
from collections import defaultdict
from pathlib import Path

import fairjudge


def test_no_two_packages_define_a_class_of_the_same_name():
    packages = defaultdict(set)
    for package in Path(fairjudge.__file__).parent.iterdir():
        for path in package.glob("**/*.py"):
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    packages[node.name].add(package.name)
    assert packages["Explainer"] == {"linters"}  # the packages behind symlinks are read too
    assert {name: found for name, found in packages.items() if len(found) > 1} == {}
