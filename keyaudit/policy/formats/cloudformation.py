"""CloudFormation, SAM and Serverless templates. A parameter resolves to its default."""

from collections.abc import Iterator
from dataclasses import replace

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.formats import aws
from keyaudit.policy.formats.record import UNKNOWN, Record, as_text, records_within
from keyaudit.policy.spec import Spec

POOL = "AWS::Cognito::UserPool"


def find(root: object) -> Iterator[Spec]:
    for template in filter(aws.is_template, records_within(root)):
        for name, resource in template.child("Resources").values.items():
            if not isinstance(resource, Record):
                continue
            properties = resource.values.get("Properties")
            if resource.values.get("Type") == POOL:
                yield _read(template, name, _pool_policy(resource), aws.COGNITO_JSON)
            elif isinstance(properties, Record) and aws.IAM_JSON.length in properties:
                # CloudFormation has no type for IAM's policy, so a custom resource sets it.
                yield _read(template, name, properties, aws.IAM_JSON)


def _pool_policy(resource: Record) -> Record:
    record = resource
    for key in ("Properties", "Policies", "PasswordPolicy"):
        if _is_computed(record.values.get(key)):
            policy = Record(record.document)
            aws.put_unknown(policy, aws.COGNITO_JSON, record.source(key))
            return policy
        record = record.child(key)
    return record


def _read(template: Record, name: str, written: Record, keys: aws.Keys) -> Spec:
    policy = Record(written.document)
    parameters: list[Location] = []
    for key, value in written.values.items():
        source = written.source(key)
        if keys is aws.IAM_JSON and key not in keys.rules:
            continue  # A custom resource has properties of its own.
        if key in keys.rules and (parameter := _parameter(template, value)):
            value = parameter.values["Default"]
            source = replace(parameter.source("Default"), name=key)
            parameters.append(source)
        policy.put(key, UNKNOWN if _is_computed(value) else value, source)
    draft = (aws.read_iam if keys is aws.IAM_JSON else aws.read_cognito)(policy, keys, name)
    for source in parameters:
        message = f"{source.name} is a parameter's default; a deployment can override it"
        draft.flag(traps.ASSUMED, message, source)
    return draft.finish()


def _parameter(template: Record, value: object) -> Record | None:
    """The parameter that a value refers to, if that has a default of its own."""
    if not isinstance(value, Record):
        return None
    parameter = template.child("Parameters").values.get(as_text(value.values.get("Ref")))
    if not isinstance(parameter, Record) or "Default" not in parameter:
        return None
    # The default of these is the name under which the value is stored.
    is_stored = as_text(parameter.values.get("Type")).startswith("AWS::SSM::")
    return None if is_stored else parameter


def _is_computed(value: object) -> bool:
    if isinstance(value, Record):
        return any(key == "Ref" or key.startswith("Fn::") for key in value.values)
    return value is UNKNOWN or as_text(value).startswith(("${", "{{resolve:"))
