"""Terraform's plans and states, as `terraform show -json` prints them, and `.tfstate` files."""

from collections.abc import Iterator

from keyaudit.policy.formats import aws
from keyaudit.policy.formats.record import UNKNOWN, Record, as_text, records_within
from keyaudit.policy.formats.terraform import IAM, KEYS
from keyaudit.policy.spec import Spec


def find(root: object) -> Iterator[Spec]:
    if not isinstance(root, Record) or "terraform_version" not in root:
        return
    # A plan also holds the state that it replaces.
    for resource in records_within(root.values.get("resource_changes", root)):
        kind = as_text(resource.values.get("type"))
        if kind not in KEYS or resource.values.get("mode") != "managed" or "deposed" in resource:
            continue
        name = ".".join(filter(None, (resource.text("module"), kind, resource.text("name"))))
        for values, unknown in _instances(resource):
            policy = _policy(kind, values, unknown)
            read = aws.read_iam if kind == IAM else aws.read_cognito
            yield read(policy, KEYS[kind], resource.text("address", name)).finish()


def _instances(resource: Record) -> Iterator[tuple[Record, Record]]:
    """The attributes of each, and those that a plan marks as known only after it is applied."""
    nothing, change = Record(resource.document), resource.child("change")
    if "after" in change:
        yield change.child("after"), change.child("after_unknown")
    elif "values" in resource:
        yield resource.child("values"), nothing
    for instance in records_within(resource.values.get("instances")):
        if "attributes" in instance:
            yield instance.child("attributes"), nothing


def _policy(kind: str, values: Record, unknown: Record) -> Record:
    policy = Record(values.document)
    if kind != IAM:
        if unknown.values.get("password_policy") is True:
            aws.put_unknown(policy, KEYS[kind], unknown.source("password_policy"))
            return policy
        values, unknown = _pool_policy(values), _pool_policy(unknown)
    for key in KEYS[kind].rules:
        if unknown.values.get(key) is True:
            policy.put(key, UNKNOWN, unknown.source(key))
        elif key in values:
            policy.put(key, values.values[key], values.source(key))
    return policy


def _pool_policy(pool: Record) -> Record:
    """A block is written as a list of one object, or of none."""
    return next(records_within(pool.values.get("password_policy")), Record(pool.document))
