"""Terraform's resources for AWS IAM and Cognito."""

from dataclasses import replace

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.formats import aws
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import UNKNOWN, Record
from keyaudit.policy.formats.syntax.hcl import Block, Expression, Module, members_of
from keyaudit.policy.spec import Spec

IAM = "aws_iam_account_password_policy"
COGNITO = "aws_cognito_user_pool"
_META = ("count", "for_each", "provider", "depends_on")
KEYS = {
    IAM: aws.Keys(
        "minimum_password_length",
        (
            "require_lowercase_characters",
            "require_uppercase_characters",
            "require_numbers",
            "require_symbols",
        ),
        "password_reuse_prevention",
        "max_password_age",
        ("allow_users_to_change_password", "hard_expiry", *_META),
    ),
    COGNITO: aws.Keys(
        "minimum_length",
        ("require_lowercase", "require_uppercase", "require_numbers", "require_symbols"),
        "password_history_size",
        harmless=("temporary_password_validity_days",),
    ),
}


def recognises(document: Document) -> bool:
    return bool(document.line_of(rf'resource\s+"?(?:{IAM}|{COGNITO})\b"?\s'))


def read(document: Document) -> list[Spec]:
    module = Module(document)
    resources = (b for b in module.root.blocks if b.labels[0] == "resource" and len(b.labels) == 3)
    policies = (module.overridden(b) for b in resources if b.labels[1] in KEYS)
    return [_read_resource(policy, document, module) for policy in policies]


def _read_resource(resource: Block, document: Document, module: Module) -> Spec:
    _, kind, label = resource.labels
    keys = KEYS[kind]
    attributes = resource.attributes if kind == IAM else _pool_policy(resource)
    record = Record(document)
    variables: list[Location] = []
    if isinstance(attributes, Expression):
        aws.put_unknown(record, keys, attributes.source)
    else:
        for key in (key for key in attributes if key not in keys.harmless):
            (value, source), met = module.resolve(attributes[key])
            source = attributes[key].source if value is UNKNOWN else source
            record.put(key, value, replace(source, name=key))
            variables += met
    draft = (aws.read_iam if kind == IAM else aws.read_cognito)(record, keys, f"{kind}.{label}")
    for variable in variables:
        message = f"var.{variable.name} is taken from here; callers can override it"
        draft.flag(traps.ASSUMED, message, variable)
    _read_count(draft, resource, module)
    draft.files += module.neighbours
    return draft.finish()


def _pool_policy(pool: Block) -> dict[str, Expression] | Expression:
    """The policy's attributes, or else the one expression that stands for them all."""
    if assigned := pool.attributes.get("password_policy"):  # As Terraform 0.11 allowed.
        return members_of(assigned) or assigned
    for block in pool.blocks:
        if block.labels == ("password_policy",):
            return block.attributes
        if block.labels == ("dynamic", "password_policy") and block.blocks:
            return block.blocks[0].attributes
    return {}


def _read_count(draft: Draft, resource: Block, module: Module) -> None:
    switch = resource.attributes.get("count") or resource.attributes.get("for_each")
    if switch is None:
        return
    count, _ = module.resolve(switch)
    if count.value == "0":
        draft.active = False
        draft.flag(traps.NOT_ENFORCED, "count is 0, so it is not created", switch.source)
    else:
        draft.flag(traps.ASSUMED, "the resource is taken to be created", switch.source)
