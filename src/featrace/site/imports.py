"""Read from Python source which modules it may import."""

import ast
from collections.abc import Iterator


def imports(source: bytes) -> set[str]:
    """Dotted names, of which some are not modules: `from a import b` gives `a` and `a.b`."""
    names = set()
    for node in _run(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "np":
            names.add(f"numpy.{node.attr}")  # numpy imports some of its parts on first use
    return names


def module_name(path: str) -> str:
    """`a/b/__init__.pyc` is `a.b`."""
    return path.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _run(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes under this one that can be run."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and getattr(child.test, "id", "") == "TYPE_CHECKING"):
            yield child
            yield from _run(child)
