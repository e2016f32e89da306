"""What each function's code can reach, read from the source and not from the manifest.

A "unit" is a top-level function, class or constant. It reaches every unit whose name it uses.
"""

import ast
from functools import cache

from shared import manifest
from shared.records.kinds import every_kind
from tests.terraform.runtime import ROOT

_SECRETS = {
    "channel_secret": "LINE_CHANNEL_SECRET",
    "channel_token": "LINE_CHANNEL_ACCESS_TOKEN",
    "github_token": "GITHUB_TOKEN",
    "weather_key": "OPEN_METEO_API_KEY",
}


@cache
def modules():
    paths = [path for package in ("functions", "shared") for path in (ROOT / package).rglob("*.py")]
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
            path.read_bytes()
        )
        for path in paths
    }


def calls(tree, name):
    """The calls to anything whose dotted name ends in `name`."""
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and _dotted(node.func).endswith(f".{name}")
    ]


@cache
class Needs:
    def __init__(self, function):
        self._function, package = function, f"functions.{function}"
        roots = {"webhook": [(package, "receive")], "reply": [(package, "wake")]}
        if manifest.functions()[function].route:
            roots[function] = [(package, "serve")]
        self._units = _reached(
            roots.get(
                function,
                [(package, "run"), (package, "tick"), ("shared.hosting.worker", "run_step")],
            )
        )
        self._used = {
            _dotted(node)
            for unit in self._units
            for node in ast.walk(unit)
            if isinstance(node, ast.Attribute)
        }

    @property
    def secrets(self):
        markers = {**_SECRETS, "services.line": "LINE_CHANNEL_ACCESS_TOKEN"}
        return {secret for marker, secret in markers.items() if self._uses(marker)}

    @property
    def rights(self):
        markers = {
            "services.documents": "store",
            "context.generate": "model",
            "live.connect": "model",
            "services.schedule": "delay",
            "bucket.create": "files",
            "bucket.delete": "files",
            "bucket.read": "read_files",
        }
        used = {right for marker, right in markers.items() if self._uses(marker)}
        return used - {"read_files"} if "files" in used else used

    @property
    def published(self):
        """The functions that it may send a message to at once. A plan can name any agent."""
        units = [unit for unit in self._units if calls(unit, "services.publish")]
        if any(calls(unit, "RunStep") or not calls(unit, "Finished") for unit in units):
            return set(manifest.subscribers())
        return {manifest.REPLY} if units else set()

    @property
    def scheduled(self):
        """The functions that it sends a message to later."""
        timers = [
            unit
            for unit in self._units
            if {"start", "timers.start"} & {ast.unparse(each.func) for each in calls(unit, "start")}
            and calls(unit, "Step")
        ]
        deadlines = any(
            calls(unit, "services.schedule") and calls(unit, "DeadlineReached")
            for unit in self._units
        )
        own = {self._function} & {*manifest.subscribers()} if self._uses("timers.start") else ()
        return set().union(*map(agents_named, timers), own, {manifest.REPLY} if deadlines else ())

    def _uses(self, marker):
        return any(each.endswith(f".{marker}") for each in self._used)


def literal_agents(tree):
    """The agents that steps are made for, or compared with, by name."""
    named = [argument for call in calls(tree, "Step") for argument in call.args[1:2]]
    named += [n.value for n in ast.walk(tree) if isinstance(n, ast.keyword) and n.arg == "agent"]
    comparisons = (n for n in ast.walk(tree) if isinstance(n, ast.Compare))
    named += [c for n in comparisons if _dotted(n.left).endswith(".agent") for c in n.comparators]
    return {each.value for each in named if isinstance(each, ast.Constant) and each.value}


def agents_named(tree):
    """Also those that are found by the input that they receive."""
    inputs = [call.args[0] for call in calls(tree, "manifest.receiver")]
    return literal_agents(tree) | {
        manifest.receiver(each.value) for each in inputs if isinstance(each, ast.Constant)
    }


def collections():
    """Whether each collection's documents are filed with an expiry."""
    old = {kind.OLD_FORM.collection for kind in every_kind() if kind.OLD_FORM}
    return {name: manifest.collections()[name] for name in old} | {
        statement.value.value: any(
            call.args or any(keyword.arg == "expires_at" for keyword in call.keywords)
            for call in calls(kind, "IndexFields")
        )
        for tree in modules().values()
        for kind in ast.walk(tree)
        if isinstance(kind, ast.ClassDef)
        for statement in kind.body
        if "COLLECTION" in _defined(statement) and statement.value
    }


def _dotted(node):
    """`self._services.line` as `.self.services.line`, so that any ending can be matched."""
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr.lstrip('_')}"
    return f".{node.id}" if isinstance(node, ast.Name) else ""


def _reached(roots):
    seen, waiting = {}, list(roots)
    while waiting:
        module, name = key = waiting.pop()
        if key in seen or module not in modules():
            continue
        if imported := _imports(module).get(name):
            waiting.append(imported)
        seen[key] = [each for each in modules()[module].body if name in _defined(each)]
        for unit in seen[key]:
            waiting += _named(unit, module)
    return [unit for units in seen.values() for unit in units]


def _named(unit, module):
    for node in ast.walk(unit):
        if isinstance(node, ast.Name):
            yield module, node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield ".".join(_imports(module).get(node.value.id, ())), node.attr


@cache
def _defined(statement):
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.AnnAssign | ast.AugAssign):
        return [ast.unparse(statement.target)]
    return list(map(ast.unparse, statement.targets)) if isinstance(statement, ast.Assign) else []


@cache
def _imports(module):
    # Services builds every client. What counts is which of them a function asks it for.
    nodes = [] if module == "shared.runtime.services" else ast.walk(modules()[module])
    return {
        alias.asname or alias.name: (node.module, alias.name)
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
