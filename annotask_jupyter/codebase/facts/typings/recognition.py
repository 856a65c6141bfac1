"""Whether a declared value is a component, and where its props, slots and events are."""

import re
from dataclasses import dataclass, field
from typing import Any

from annotask_jupyter.codebase.facts.type_members import Members, Scope, Shape
from annotask_jupyter.codebase.facts.typings.declared import Bound, Declared

_TAKES_PROPS = re.compile(
    r"V?FC|SFC|JSXElementConstructor|\w*Component(?:Type|Class|Typed)?|CreateComponentPublicInstance\w*"
)
_RENDERED = re.compile(r"\w*Element|React(?:Node|Portal)|VNode\w*|ComponentChild\w*")
_PROPS_OF = re.compile(r"(?:Custom)?ComponentProps(?:With(?:out)?Ref)?")
# The places of events, slots and defaults among the type arguments.
_VUE = {
    "DefineComponent": (7, 12, 11),
    "CreateComponentPublicInstance": (7, 12, 9),
    "CreateComponentPublicInstanceWithMixins": (7, 12, 9),
    "DefineSetupFnComponent": (1, 2, 99),
    "FunctionalComponent": (1, 2, 99),
}
_VUE_PROPS = 10
_LISTENER = re.compile(r"on([A-Z])(.*)")
_SVELTE = ("SvelteComponent", "SvelteComponentTyped")


@dataclass
class Signature:
    framework: str
    props: Members = field(default_factory=dict)
    events: Members = field(default_factory=dict)
    slots: Members = field(default_factory=dict)


class Recogniser(Declared):
    def signature(self, shape: Shape, scope: Scope, depth: int = 0) -> Signature | None:
        """Overloads add up, and a prop is required only if each of them needs it."""
        found = [one for leaf in self.leaves(shape, scope, depth) if (one := self._of_leaf(*leaf, depth + 1))]
        if len(found) < 2:
            return found[0] if found else None
        whole, with_props = Signature(found[0].framework), [one.props for one in found if one.props]
        for one in sorted(found, key=lambda one: len(one.props)):
            for name, prop in one.props.items():
                required = all(name in props and props[name]["required"] for props in with_props)
                whole.props.setdefault(name, {**prop, "required": required})
            whole.events |= one.events
            whole.slots |= one.slots
        return whole

    def utility(self, shape: tuple[Any, ...], scope: Scope, depth: int) -> Members | None:
        if _PROPS_OF.fullmatch(self.plain_name(shape[1], scope)) and self.foreign(shape[1], scope):
            if other := self.signature(shape[2][0], scope, depth):
                return other.props
            self.unresolved.append(shape[1])
            return {}
        return super().utility(shape, scope, depth)

    def _of_leaf(self, shape: tuple[Any, ...], scope: Scope, depth: int) -> Signature | None:
        if shape[0] == "ref":
            return self._of_framework_type(shape, scope, depth)
        if shape[0] == "new":
            if found := self.signature(shape[2], scope, depth):
                return found
            own = self.expand(shape[2], scope, depth)
            return self._of_parts(own, "$", depth) if "$props" in own or "$slots" in own else None
        if shape[0] != "call" or not (framework := self._renders((shape[2], scope), depth)):
            return None
        # A generic single-file component keeps its types in a fourth parameter.
        if framework == "vue" and len(shape[1]) == 4:
            return self._of_parts(self.expand(shape[1][3], scope, depth), "", depth)
        return Signature(framework, self.expand(next(iter(shape[1]), None), scope, depth))

    def _of_parts(self, parts: Members, prefix: str, depth: int) -> Signature:
        props, events, slots = (
            self.inside(parts.get(prefix + key), depth) for key in ("props", "emit", "slots")
        )
        if not events:  # the compiler declares a listener for each event
            listeners = {
                found[0]: found[1].lower() + found[2] for found in map(_LISTENER.match, props) if found
            }
            events = {event: {**props[name], "name": event} for name, event in listeners.items()}
            props = {name: prop for name, prop in props.items() if name not in listeners}
        return Signature("vue", props, events, slots)

    def _renders(self, result: Bound, depth: int) -> str | None:
        if result[0] == ("null",):
            return "react"
        if result[0] and result[0][:2] == ("ref", "ReturnType") and result[0][2]:
            other = self.signature(result[0][2][0], result[1], depth)
            return other.framework if other else None
        for shape, scope in self.leaves(*result, depth):
            found = self.foreign(shape[1], scope) if shape[0] == "ref" else None
            if found and _RENDERED.fullmatch(found.name):
                return found.framework
        return None

    def _of_framework_type(self, shape: tuple[Any, ...], scope: Scope, depth: int) -> Signature | None:
        found = self.foreign(shape[1], scope)
        if not found or not found.framework or not _TAKES_PROPS.fullmatch(found.name):
            return None

        def argument(place: int) -> Members:
            return self.expand(shape[2][place], scope, depth) if place < len(shape[2]) else {}

        if found.name in _SVELTE:
            return Signature("svelte", argument(0), argument(1), argument(2))
        if found.name not in _VUE or found.framework != "vue":
            return Signature(found.framework, argument(0))
        props = self.runtime_props(argument(0))
        if not props and found.name == "DefineComponent":
            props = dict(argument(_VUE_PROPS))
        events, slots, defaults = map(argument, _VUE[found.name])
        for name in props.keys() & defaults.keys():
            props[name] = {**props[name], "required": False}
        return Signature("vue", props, events, slots)
