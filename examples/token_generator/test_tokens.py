from tokens import new_api_key

from keyaudit.integrations.pytest import assert_strong_generator


def test_api_keys_are_strong():
    assert_strong_generator(new_api_key, min_bits=128)
