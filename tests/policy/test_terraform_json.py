import json

import pytest

from keyaudit import KeyauditError, Policy

IAM = {"mode": "managed", "type": "aws_iam_account_password_policy", "name": "main"}
POOL = {"mode": "managed", "type": "aws_cognito_user_pool", "name": "users"}
STRICT = {"id": "x", "minimum_password_length": 14, "require_numbers": True, "max_password_age": 0}
OLD_STATE = {"root_module": {"resources": [{**IAM, "values": {"minimum_password_length": 6}}]}}


@pytest.fixture
def read(write):
    return lambda **top: Policy.load_all(write(json.dumps({"terraform_version": "1.9.0", **top})))


def plan(resource, after, unknown):
    change = {"before": {"minimum_password_length": 6}, "after": after, "after_unknown": unknown}
    return {
        "prior_state": {"values": OLD_STATE},
        "resource_changes": [{**resource, "change": change}],
    }


@pytest.mark.parametrize(
    "top",
    [
        {"values": {"root_module": {"child_modules": [{"resources": [IAM | {"values": STRICT}]}]}}},
        {"resources": [{**IAM, "instances": [{"attributes": STRICT}]}]},
        plan(IAM, STRICT, {"expire_passwords": True}),
    ],
    ids=["state", "tfstate", "plan"],
)
def test_a_state_and_a_plan_give_the_policy_in_force(read, top):
    [policy] = read(**top)
    assert (policy.name, policy.min_length) == ("aws_iam_account_password_policy.main", 14)
    assert [policy.accepts("a" * 13 + last) for last in "a1"] == [False, True]
    assert not policy.spec.unknown


@pytest.mark.parametrize(
    ("after", "unknown", "length", "topics"),
    [
        ([{"minimum_length": 12, "require_symbols": None}], [{}], 12, set()),
        ([{"require_symbols": False}], [{"minimum_length": True}], 6, {"length"}),
        (None, True, 6, {"length", "composition"}),
        ([], [], 8, set()),
    ],
)
def test_what_is_known_only_after_apply_is_unknown(read, after, unknown, length, topics):
    [policy] = read(**plan(POOL, {"password_policy": after}, {"password_policy": unknown}))
    assert (policy.min_length, policy.spec.unknown) == (length, topics)


def test_a_policy_that_the_plan_destroys_is_not_reported(read):
    with pytest.raises(KeyauditError, match="found no password policy"):
        read(**plan(IAM, None, {}))
