import json

import pytest

from keyaudit import KeyauditError, Policy


def pool(policy):
    return f"""
        Parameters:
          MinimumPasswordLength:
            Type: Number
            Default: 14
          Stored:
            Type: AWS::SSM::Parameter::Value<String>
            Default: /pool/length
          Asked:
            Type: Number
        Resources:
          Users:
            Type: "AWS::Cognito::UserPool"
            Properties:
              UserPoolName: !Sub "${{AWS::StackName}}-users"
              Policies:
                PasswordPolicy: {policy}
    """


@pytest.mark.parametrize("length", ["!Ref MinimumPasswordLength", "{Ref: MinimumPasswordLength}"])
def test_a_parameter_resolves_to_its_default(load, traps, length):
    policy = load(pool(f"{{MinimumLength: {length} , RequireNumbers: True}}"))
    assert (policy.name, policy.min_length) == ("Users", 14)
    assert policy.accepts("a" * 13 + "1")
    assert not policy.accepts("a" * 14)
    assert 4 in [line for line, _ in traps(policy, "default-assumed")]


@pytest.mark.parametrize(
    "policy",
    [
        "{MinimumLength: !Ref Asked }",
        "{MinimumLength: !Ref Stored }",
        "{MinimumLength: !If [Live, 14, 8]}",
        "{MinimumLength: {'Fn::FindInMap': [a, b, c]}}",
        "{MinimumLength: '${self:custom.length}'}",
        "!If [Live, {MinimumLength: 14}, {MinimumLength: 8}]",
    ],
)
def test_any_other_expression_is_unknown_and_never_the_default(load, traps, policy):
    loaded = load(pool(policy))
    assert "length" in loaded.spec.unknown
    assert loaded.min_length == 6
    assert traps(loaded, "rule-not-modelled")


def test_a_pool_without_a_policy_has_cognitos(load):
    policy = load("resources:\n  Resources:\n    Users:\n      Type: AWS::Cognito::UserPool")
    assert policy.accepts("Abcdef1~")
    assert not policy.accepts("Abcdefg1")


def test_a_custom_resource_sets_iams_policy_and_a_config_rule_does_not(write):
    asked = {"MinimumPasswordLength": 20}
    rule = {"Type": "AWS::Config::ConfigRule", "Properties": {"InputParameters": asked}}
    with pytest.raises(KeyauditError, match="found no password policy"):
        Policy.load(write(json.dumps({"Resources": {"Check": rule}})))
    given = {"ServiceToken": {"Ref": "Function"}, "MinimumPasswordLength": "12"}
    resources = {"Check": rule, "Set": {"Type": "Custom::Policy", "Properties": given}}
    [policy] = Policy.load_all(write(json.dumps({"Resources": resources})))
    assert (policy.spec.system, policy.min_length, policy.spec.unknown) == ("AWS IAM", 12, set())


def test_aliases_are_not_multiplied_out(load):
    levels = [f"l{n + 1}: &l{n + 1} [*l{n}, *l{n}]" for n in range(60)]
    lines = ["l0: &l0 [*l0]", *levels, "MinimumPasswordLength: 9"]
    assert load("\n".join(lines)).min_length == 9
