import math

import pytest

from keyaudit import Policy

KEYS = ("min_age_days", "max_age_days", "history", "lockout_threshold", "lockout_seconds")
# Model-written labels. Only their order and their brackets are relied on.
NET_ACCOUNTS = {
    "cp850": (
        "Abmelden erzwingen nach: Nie|Minimales Kennwortalter (Tage): 1"
        "|Maximales Kennwortalter (Tage): Unbegrenzt|Minimale Kennwortlänge: 12"
        "|Länge der Kennwortchronik: Keine|Sperrschwelle: 5|Sperrdauer (Minuten): 30"
        "|Überprüfungsfenster (Minuten): 15|Rolle des Computers: WORKSTATION"
    ),
    "utf-16": (
        "Fermeture forcée ?\xa0: Jamais|Durée de vie minimale (jours)\xa0: 1"
        "|Durée de vie maximale (jours)\xa0: Pas de limite|Longueur minimale\xa0: 12"
        "|Mots de passe antérieurs\xa0: Aucune|Seuil de verrouillage\xa0: 5"
        "|Durée du verrouillage (min)\xa0: 30|Fenêtre (min)\xa0: 15|Rôle\xa0: STATION"
    ),
    "cp866": (
        "Выход через: Никогда|Минимальный срок (дней): 1|Максимальный срок (дней): Без ограничений"
        "|Минимальная длина пароля: 12|Хранение паролей: Нет|Блокировка после ошибок: 5"
        "|Длительность блокировки (минут): 30|Сброс счетчика (минут): 15|Роль: СЕРВЕР"
    ),
    "gbk": (
        "必须注销?: 从不|最短期限(天): 1|最长期限(天): 无限制|密码长度: 12|历史记录: None"
        "|锁定阈值: 5|锁定时间(分): 30|观测窗口(分): 15|角色: PRIMARY"
    ),
}
FINE_GRAINED = {
    "list": """
        LockoutDuration   : 00:30:00
        MinPasswordLength : 15
        Name              : Tier 0 Admins

        LockoutDuration   : 1.00:00:00
        MinPasswordLength : 9
        Name              : Staff
    """,
    "table": """
        PS C:\\> Get-ADFineGrainedPasswordPolicy -Filter * | Format-Table

        \x1b[32;1mName          MinPasswordLength LockoutDuration\x1b[0m
        ----          ----------------- ---------------
        Tier 0 Admins                15 00:30:00
        Staff                         9 1.00:00:00

    """,
    "csv": """
        #TYPE Microsoft.ActiveDirectory.Management.ADFineGrainedPasswordPolicy
        "Name";"MinPasswordLength";"LockoutDuration";"Description"
        "Tier 0 Admins";"15";"00:30:00";
        "Staff";"9";"1.00:00:00";
    """,
    "padded csv": """
        Name , MinPasswordLength , LockoutDuration
        Tier 0 Admins, 15, 00:30:00
        Staff, 9, 1.00:00:00
    """,
    "json": """
        [{"Name": "Tier 0 Admins", "MinPasswordLength": 15, "LockoutDuration": "00:30:00"},
         {"Name": "Staff", "MinPasswordLength": 9, "LockoutDuration": {"Ticks": 864000000000}}]
    """,
}


@pytest.mark.parametrize("encoding", NET_ACCOUNTS)
def test_net_accounts_is_read_in_any_language(tmp_path, settings_of, encoding):
    path = tmp_path / "output.txt"
    path.write_bytes(NET_ACCOUNTS[encoding].replace("|", "\r\n").encode(encoding))
    policy = Policy.load(path)
    assert (policy.min_length, *settings_of(policy, *KEYS)) == (12, 1, 0, 0, 5, 1800)
    assert policy.spec.constraints[0].source.line == 4
    assert policy.spec.unknown == {"composition"}


@pytest.mark.parametrize("layout", FINE_GRAINED)
def test_fine_grained_policies_come_one_by_one(write, settings_of, layout):
    path = write(FINE_GRAINED[layout])
    policies = Policy.load_all(path)
    found = [(p.name, p.min_length, *settings_of(p, "lockout_seconds")) for p in policies]
    assert found == [("Tier 0 Admins", 15, 1800), ("Staff", 9, 86_400)]
    assert Policy.resolve(f"{path}#staff").min_length == 9


@pytest.mark.parametrize(
    ("last_row", "lengths"),
    [
        ("Total,24,", [16, 8]),
        ("Grand total:,12,2", [16, 8]),
        ("Summe,24,", [16, 8]),
        (",24,0", [16, 8]),
        ("Total,24,True", [16, 8, 24]),
        ("Kiosk,6,", [16, 8, 6]),
    ],
)
def test_a_spreadsheets_total_is_no_policy(write, last_row, lengths):
    rows = "Name,MinPasswordLength,ComplexityEnabled\nAdmins,16,TRUE\nStaff,8,FALSE\n"
    assert [policy.min_length for policy in Policy.load_all(write(rows + last_row))] == lengths


@pytest.mark.parametrize("never", ["00:00:00", "-10675199.02:48:05.4775808", "Never"])
def test_each_way_of_writing_until_unlocked(load, settings_of, never):
    policy = load(f"MinPasswordLength : 7\nLockoutDuration : {never}")
    assert settings_of(policy, "lockout_seconds") == (math.inf,)


def test_complexity_refuses_name_tokens_of_three_or_more(load):
    policy = load("[System Access]\nPasswordComplexity = 1")
    assert not policy.accepts("xHAGENS1", ["Erin M. Hagens"])
    assert policy.accepts("xM1", ["Erin M. Hagens"])
    assert policy.spec.unknown == {"length"}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("MinPasswordLength : 7||Name : Admins|MinPasswordLength : 16", [(7, None), (16, None)]),
        (
            "Minimum password length: 4|Lockout threshold: 3||MinPasswordLength: 9",
            [(4, 3), (9, None)],
        ),
        ("MinPasswordLength : 7||LockoutThreshold : 5", [(7, 5)]),
    ],
)
def test_the_outputs_of_several_commands_are_kept_apart(write, text, found):
    policies = Policy.load_all(write(text.replace("|", "\n")))
    assert [(p.min_length, p.spec.number("lockout_threshold")) for p in policies] == found
    assert [p.min_length for p in policies if p.name == "Admins"] == [16] * text.count("Admins")
