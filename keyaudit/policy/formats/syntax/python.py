"""The values of a Python module's top-level names, found by reading it and never running it."""

import ast
import warnings

from keyaudit.findings import Location
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.record import UNKNOWN, Record, containers_within

MAX_ITEMS = 1000  # `a = a + a` doubles, so a short file could build anything.
MAX_LOOPED = 20_000  # Expressions evaluated in comprehensions, over the whole file.


class Module:
    """Lists and tuples become lists, dicts become Records, and all else is a literal or UNKNOWN."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.values: dict[str, object] = {}
        self.places: dict[str, Location] = {}
        self._doubts: dict[str, list[Location]] = {}
        self._looping: dict[str, object] = {}  # A comprehension's variable.
        # By identity, as other names may share a list or dict. Holding it keeps its id unique.
        self._touched: dict[int, tuple[object, Location]] = {}
        self._looped = 0
        self._star_import = Location()  # The last one.
        try:
            with warnings.catch_warnings(action="ignore"):  # They would quote the source.
                statements = ast.parse(document.text).body
            for statement in statements:
                if not self._follow(statement):
                    self._doubt(statement)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = getattr(error, "lineno", None)
            raise error_at(document.at(line), "expected Python source.") from None

    def doubts_about(self, name: str) -> list[Location]:
        """Statements since its last plain assignment that may have changed a name."""
        parts = map(id, containers_within(self.values.get(name)))
        shared = [self._touched[part][1] for part in parts if part in self._touched]
        later = [self._star_import] if self._is_before_star_import(name) else []
        return list(dict.fromkeys(self._doubts.get(name, []) + shared + later))

    def _is_before_star_import(self, name: str) -> bool:
        return (self._star_import.line or 0) > (self.places.get(name, Location()).line or 0)

    def _follow(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign(targets, value) if all(isinstance(t, ast.Name) for t in targets):
                result = self._evaluate(value)
                for target in targets:
                    self._bind(ast.unparse(target), result, statement)
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self._bind(name, self._evaluate(value), statement)
            case ast.AugAssign(ast.Name(name), ast.Add(), value):
                self._extend(name, self._evaluate(value), statement)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend"), [value])):
                self._extend(name, self._evaluate(value), statement)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value])):
                self._extend(name, [self._evaluate(value)], statement)
            case _:
                return False
        return True

    def _bind(self, name: str, value: object, statement: ast.stmt) -> None:
        self.values[name], self.places[name] = value, self._document.at(statement.lineno, name)
        self._doubts.pop(name, None)

    def _extend(self, name: str, more: object, statement: ast.stmt) -> None:
        self.values[name] = _add(self.values.get(name, UNKNOWN), more)
        self.places.setdefault(name, self._document.at(statement.lineno, name))

    def _doubt(self, code: ast.stmt | ast.expr) -> None:
        """Note each name that code which is not followed could rebind or change."""
        for node in ast.walk(code):
            match node:
                case ast.alias("*"):
                    self._star_import = self._document.at(node.lineno)
                    continue
                case ast.alias(original, alias):
                    name = alias or original
                case ast.Name(name, ast.Store() | ast.Del()):
                    pass
                case ast.Name(name) if isinstance(self.values.get(name), list | Record):
                    value = self.values[name]
                    self._touched[id(value)] = value, self._document.at(node.lineno)
                case _:
                    continue
            self._doubts.setdefault(name, []).append(self._document.at(node.lineno))

    def _evaluate(self, node: ast.expr) -> object:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._value_of(name)
            case ast.List(items) | ast.Tuple(items):
                return self._list(items)
            case ast.ListComp(item, [ast.comprehension(ast.Name(name), source, [])]):
                return self._comprehension(item, name, self._evaluate(source))
            case ast.Starred(value) | ast.FormattedValue(value, -1, None):
                return self._evaluate(value)
            case ast.BinOp(left, ast.Add(), right):
                return _add(self._evaluate(left), self._evaluate(right))
            case ast.JoinedStr(parts):
                text: object = ""
                for part in parts:
                    text = _add(text, self._evaluate(part))
                return text
            case ast.Dict(keys, values):
                return self._record([key and self._evaluate(key) for key in keys], values)
            case ast.Call(ast.Name("dict"), [], keywords):
                return self._record([k.arg for k in keywords], [k.value for k in keywords])
        self._doubt(node)
        return UNKNOWN

    def _value_of(self, name: str) -> object:
        if name in self._looping:
            return self._looping[name]
        is_doubted = name in self._doubts or self._is_before_star_import(name)
        return UNKNOWN if is_doubted else self.values.get(name, UNKNOWN)

    def _comprehension(self, item: ast.expr, name: str, source: object) -> object:
        """Nested ones are not followed, since each multiplies the work."""
        if self._looping or not isinstance(source, list):
            return UNKNOWN
        self._looped += len(source) * sum(1 for _ in ast.walk(item))
        if self._looped > MAX_LOOPED:
            return UNKNOWN
        found = []
        for value in source:
            self._looping = {name: value}
            found.append(self._evaluate(item))
        self._looping = {}
        return found

    def _list(self, items: list[ast.expr]) -> object:
        found: list[object] = []
        for item in items:
            value = self._evaluate(item)
            found += _as_list(value) if isinstance(item, ast.Starred) else [value]
            if len(found) > MAX_ITEMS:
                return UNKNOWN
        return found

    def _record(self, keys: list[object], values: list[ast.expr]) -> object:
        record = Record(self._document)
        for key, value in zip(keys, values, strict=True):
            if not isinstance(key, str):
                return UNKNOWN
            record.put(key, self._evaluate(value), self._document.at(value.lineno, key))
        return record


def _add(left: object, right: object) -> object:
    """A list joined to something unknown keeps its known items."""
    if isinstance(left, list) or isinstance(right, list):
        items = [*_as_list(left), *_as_list(right)]
        return items if len(items) <= MAX_ITEMS else UNKNOWN
    if isinstance(left, str) and isinstance(right, str) and len(left + right) <= MAX_ITEMS:
        return left + right
    return left + right if isinstance(left, int) and isinstance(right, int) else UNKNOWN


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [UNKNOWN]
