"""Write the chosen statements out as Python."""

import ast
from collections.abc import Collection

from fairjudge.linters.slicing.source import Verbatim


def printed(module: ast.Module, kept: Collection[ast.AST]) -> str:
    """Return the code of the statements that are kept, one to a line. The module is changed in place."""
    _prune(module, kept)
    return "\n".join(
        each.text if isinstance(each, Verbatim) else ast.unparse(each).replace("\n\n", "\n") for each in module.body
    )


def _prune(node: ast.AST, kept: Collection[ast.AST]) -> None:
    if isinstance(node, ast.Import | ast.ImportFrom):
        node.names = [alias for alias in node.names if alias in kept]
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        if (block := getattr(node, field, None)) is not None:
            block[:] = [each for each in block if each in kept]
            for each in block:
                _prune(each, kept)
            block[:] = [each for each in block if getattr(each, "names", True)]
            needs_one = field == "body" or (field == "finalbody" and not getattr(node, "handlers", None))
            if needs_one and not block and not isinstance(node, ast.Module):
                block.append(ast.Pass())
