"""The nearest job of each peer, as a whole process: `python peers.py JOB FILE`.

Each imports only what it needs, and does less than keyaudit: it gives a figure and no report.
"""

import sys


def _lines(path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        return file.read().removesuffix("\n").split("\n")


def _libzxcvbn(passwords: list[str]) -> None:
    from libzxcvbn import libzxcvbn_bits

    libzxcvbn_bits(passwords)


def zxcvbn(path: str) -> None:
    from zxcvbn import zxcvbn

    zxcvbn(_lines(path)[0][:72])  # It refuses more.


def libzxcvbn_list(path: str) -> None:
    _libzxcvbn(_lines(path))


def libzxcvbn_vault(path: str) -> None:
    import json

    _libzxcvbn([item["login"]["password"] for item in json.loads("".join(_lines(path)))["items"]])


def scipy(path: str) -> None:
    from scipy.stats import entropy

    entropy([int(line.split(",")[1]) for line in _lines(path)[1:]])


def scikit_learn(path: str) -> None:
    import csv

    from sklearn.metrics import mutual_info_score

    *columns, target = zip(*csv.reader(_lines(path)[1:]), strict=True)
    for column in columns:
        mutual_info_score(column, target)


def nist(path: str) -> None:
    import sp800_90b

    with open(path, "rb") as file:  # noqa: PTH123
        samples = file.read()
    sp800_90b.Data(samples, max(samples).bit_length()).h_initial()


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
