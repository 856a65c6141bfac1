"""What a JavaScript module imports."""

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import Source

Imports = dict[str, tuple[str, str]]
"""For each local name: the module, and the name there, which may be `default` or `*`."""


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def extract(source: Source) -> Imports:
    found: Imports = {}
    if b"import" not in source.data:
        return found
    for script in source.scripts:
        for statement in script.root.children:
            if statement.type != "import_statement" or statement.children[1].type != "import_clause":
                continue
            module = _text(statement.child_by_field_name("source"))[1:-1]
            for part in statement.children[1].named_children:
                if part.type == "identifier":
                    found[_text(part)] = module, "default"
                elif part.type == "namespace_import":
                    found[_text(part.named_children[0])] = module, "*"
                for named in part.named_children if part.type == "named_imports" else ():
                    if name := _text(named.child_by_field_name("name")):
                        found[_text(named.child_by_field_name("alias")) or name] = module, name
    return found
