import marshal

import pytest

from annotask_jupyter.codebase.facts.source import parse
from annotask_jupyter.codebase.facts.type_members import Resolver
from annotask_jupyter.codebase.facts.types import declarations, definition_of

BASE = """
interface Base {
  /**
   * How large it is.
   * @default 'md'
   */
  size?: 'sm' | 'md';
  /** @deprecated Use `size`. */
  big: boolean;
  /** @internal */
  secret?: 1;
}
"""


def members(source):
    root = parse("typescript", (BASE + source).encode())
    known = marshal.loads(marshal.dumps({name: definition_of(node) for name, node in declarations(root)}))
    resolver = Resolver(lambda file, name: (file, known[name]) if name in known else None)
    return {member["name"]: member for member in resolver.members("a.ts", ("ref", "Props", []))}


def test_a_member_has_its_type_and_what_its_comment_says():
    found = members("export interface Props extends Base { 'aria-label': string; onPick?(id: number): void }")
    assert [tuple(member.values()) for member in found.values()] == [
        ("aria-label", "string", True, None, None, False),
        ("onPick", "(id: number) => void", False, None, None, False),
        ("size", "'sm' | 'md'", False, "How large it is.", "'md'", False),
        ("big", "boolean", True, "Use `size`.", None, True),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("type Props = Omit<Base, 'big'> & { a: 1 }", "a! size"),
        ("type Keys = 'big' | 'x'; type Props = Pick<Base, Keys>", "big!"),
        ("type Props = Partial<Base>", "size big"),
        ("type Props = { a: 1; b: 1 } | { a: 2 } | undefined", "a! b"),
        ("type With<T, U = { u: 1 }> = Omit<T, keyof U> & U; type Props = With<With<Base>>", "size big! u!"),
        ("type Flat<T> = { [K in keyof T]: T[K] }; type Props = Flat<Base>", "size big!"),
        ("type Props = { [K in 'a' | 'b']?: string }", "a b"),
        ("type Props = { (e: 'pick' | 'drop', id: number): void }", "pick! drop!"),
        ("interface Props extends Other, Missing { a: 1 } interface Other extends Props { b?: 1 }", "a! b"),
        ("type Loop<T> = Loop<Loop<T>> & Loop<T> & T; type Props = Loop<Base>", "size big!"),
    ],
)
def test_types_are_expanded(source, expected):
    found = members(source).values()
    assert " ".join(member["name"] + "!" * member["required"] for member in found) == expected


def test_a_type_that_doubles_at_each_level_is_cut_short():
    levels = "".join(f"type T{n} = T{n + 1} & T{n + 1};" for n in range(25))
    assert list(members(levels + "type T25 = { b: 1 }; type Props = { a: 1 } & T0")) == ["a", "b"]
