import base64
import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyaudit.inputs.secrets import lists
from keyaudit.inputs.secrets.reader import Reader
from keyaudit.inputs.secrets.records import Format
from keyaudit.inputs.walk import Walk


class Read:
    def __init__(self, path, **options):
        self.reader = Reader(**options)
        self.batches = list(self.reader.read([path]))
        rows = [(batch, row) for batch in self.batches for row in range(len(batch.secrets))]
        self.secrets = [batch.secrets[row] for batch, row in rows]
        self.lines = [batch.location(row).line for batch, row in rows]
        self.names = [batch.location(row).name for batch, row in rows]
        self.contexts = [batch.context(row) for batch, row in rows]
        self.problems = " ".join(self.reader.problems)
        self.source = self.reader.sources[0] if self.reader.sources else None


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("read")

    def call(content, name="input", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(folder / name, **options)

    return call


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def test_real_exports_give_their_known_counts(shared):
    for case in json.loads(shared("cases/exports.json").read_text()):
        found = Read(shared(case["file"]))
        assert not found.problems
        assert (len(found.secrets), len(set(found.secrets))) == (case["secrets"], case["distinct"])


def test_one_vault_gives_the_same_passwords_in_every_format(shared):
    vault = json.loads(shared("samples/exports/bitwarden.json").read_text())
    expected = sorted(filter(None, (i.get("login", {}).get("password") for i in vault["items"])))
    for name in ("1password-wide", "1password8", "bitwarden", "chrome", "keepass", "nordpass"):
        assert sorted(Read(shared(f"samples/exports/{name}.csv")).secrets) == expected


@pytest.mark.parametrize(
    ("name", "password", "secrets"), [("keepass-recycle-bin", "123", 5), ("keepass-v4", "t", 1)]
)
def test_real_databases(shared, name, password, secrets):
    found = Read(shared(f"samples/exports/{name}.kdbx"), master_password=lambda path: password)
    assert (len(found.secrets), found.problems) == (secrets, "")


# Lists


PLAIN = ["password", " padded ", "#1dad", "a,b", "x:y", "fs\x1cvt\x0b", "nel\x85ls\u2028", "пароль"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_plain_list_is_read_exactly(read, end, encoding):
    found = read(end.join([*PLAIN, "", "last"]).encode(encoding))
    assert found.secrets == [*PLAIN, "last"]
    assert found.lines == [*range(1, len(PLAIN) + 1), len(PLAIN) + 2]
    assert (found.source.format, found.source.skipped) == (Format.PLAIN, {"blank": 1})


@given(
    st.lists(st.text("ab é\r", max_size=6).map(lambda line: line.rstrip("\r")), max_size=30),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(8, 20),
)
def test_chunk_edges_change_nothing(read, lines, end, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lists, "CHUNK_CHARACTERS", chunk)
        found = read(end.join(["first", *lines, ""]), format=Format.PLAIN)
    expected = [(n, line) for n, line in enumerate(["first", *lines], 1) if line.strip()]
    assert list(zip(found.lines, found.secrets, strict=True)) == expected


def test_a_stray_line_in_another_encoding_leaves_the_others_alone(read):
    found = read("пароль\n".encode() + b"\xff\xfebad\ncaf\xe9\n" + "naïve\n".encode())
    assert (found.secrets[0], found.secrets[3], len(found.secrets)) == ("пароль", "naïve", 4)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "пароль привет любовь солнышко наташа максим"),
        ("cp1252", "contraseña café123 müller été2020 passwört"),
    ],
)
def test_a_list_in_a_legacy_encoding(read, encoding, words):
    assert read(words.replace(" ", "\n").encode(encoding)).secrets == words.split()


def test_counts_weigh_lines_and_take_one_space(read):
    found = read("12345678 123456\n     40  spaced\n      3 \n      2 7 up\n")
    assert found.secrets == ["123456", " spaced", "7 up"]
    assert found.batches[0].counts == [12345678, 40, 2]
    assert found.source.skipped == {"no password": 1}


def test_pins_are_not_counts(read):
    assert read("1234\n0000\n1234567\n").secrets == ["1234", "0000", "1234567"]


def test_pairs_split_at_the_first_colon(read):
    found = read("jo@example.com:a:b\n   \nCORP\\al: x\nempty:\nsam:pw\nkim:pw\nno colon\n")
    assert found.secrets == ["a:b", " x", "pw", "pw", "no colon"]
    assert found.contexts[0] == ("jo@example.com",)
    assert (found.source.unsplit, found.source.skipped) == (1, {"no password": 1, "blank": 1})


def test_a_site_may_stand_before_the_user(read):
    found = read("https://a.example/in:jo:a:b\nhttp://b.example:8080/:al:pw\n")
    assert (found.secrets, found.contexts) == (["a:b", "pw"], [("jo",), ("al",)])


MD5 = "5f4dcc3b5aa765d61d8327deb882cf99"


@pytest.mark.parametrize("separator", ";|\t ")
def test_an_address_may_be_followed_by_another_separator(read, separator):
    found = read(f"jo@a.example{separator}a:b\nal@a.example{separator}pw\nkim@a.example:c;d\n")
    assert (found.secrets, found.contexts[0]) == (["a:b", "pw", "c;d"], ("jo@a.example",))


@pytest.mark.parametrize(
    "rest", ["1000:1000:Jo:/home/jo:/bin/sh", "19000:0:99999:7:::", f"500:{MD5}:{MD5}:::"]
)
def test_what_john_shows(read, rest):
    found = read(f"jo:dragon:{rest}\nal:123:{rest}\n\n2 password hashes cracked, 0 left\n")
    assert found.secrets == ["dragon", "123"]


def test_hex_fields_are_decoded_in_any_list(read):
    assert read("dragon\n$HEX[613a62]\n").secrets == ["dragon", "a:b"]


@pytest.mark.parametrize("name", [".netrc", ".pgpass", ".git-credentials"])
def test_other_stores_never_pass_as_lists(tmp_path, name):
    assert name in read_folder(tmp_path, name, "https://jo:pw@git.example\n").problems


def test_hashcat_splits_at_the_last_colon_and_decodes_once(read):
    twice = b"$HEX[61]".hex()
    lines = ["pw", "salt:pw", "$HEX[613a62]", f"$HEX[{twice}]", "$HEX[613]", "$HEX[61]x"]
    found = read("".join(f"{MD5}:{line}\n" for line in lines))
    assert found.secrets == ["pw", "pw", "a:b", "$HEX[61]", "$HEX[613]", "$HEX[61]x"]


def test_john_splits_at_the_first_colon(read):
    assert read(f"$NT${MD5}:a:b\n$dynamic_0${MD5}:pw\n").secrets == ["a:b", "pw"]


def test_as_overrides_what_a_file_looks_like(read):
    assert read("a:b\nc:d\n", format=Format.PLAIN).secrets == ["a:b", "c:d"]


# Tables


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("above", ["", "My passwords\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_as_people_save_it(read, separator, above, encoding):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows(
        [
            ["TITLE", "URL ", "Username", "Password", "Notes", "OTP Auth"],
            ["Bank", "https://www.bank.example/in?t=1", "jo", ' a,"b"; ', "two\nlines", ""],
            ["Note", "", "", "", "", ""],
            ["", "https://shop.example", "jo", "0123", "", ""],
        ]
    )
    found = read((above + table.getvalue()).encode(encoding))
    assert found.secrets == [' a,"b"; ', "0123"]
    assert found.names == ["Bank", "shop.example"]
    assert found.lines == [n + above.count("\n") for n in (2, 5)]
    assert found.contexts[0] == ("jo", "Bank", "www.bank.example")
    assert (found.source.read_as, found.source.skipped) == ("Safari CSV", {"no password": 1})


def test_a_cell_that_runs_past_the_head(read):
    notes = "x\n" * 100_000
    assert read(f'user,password,notes\njo,pw,"{notes}"\nal,pw2,\n').secrets == ["pw", "pw2"]


def test_keepass_1_escapes(read):
    header = '"Account","Login Name","Password","Web Site","Comments"\n'
    assert read(header + r'"a","b","q\"x\\y\p\\","",""').secrets == ['q"x\\y\\p\\']


def test_keepassxc_trash_is_left_out(read):
    rows = ["Root/Papierkorb/Old,a,u,gone,,", "Root/Work,b,u,kept,,"]
    found = read("\n".join(["Group,Title,Username,Password,URL,Notes", *rows]))
    assert (found.secrets, found.source.skipped) == (["kept"], {"in the trash": 1})


def test_a_keepass_reference_in_a_table_is_no_password(read):
    found = read("Title,Username,Password\na,jo,pw\nb,jo,{REF:P@T:a}\n")
    assert (found.secrets, found.source.skipped) == (["pw"], {"reference": 1})


@pytest.mark.parametrize(
    "text",
    [
        "| User | Password |\n|:---|---|\n| jo   | a b      |\n| al | pw |\n| kim | x |\n",
        " user | password\n------+---------\n jo   | a b \n al | pw\n kim | x\n(3 rows)\n",
    ],
)
def test_the_padding_of_a_drawn_table_is_no_part_of_a_password(read, text):
    assert read(text).secrets == ["a b", "pw", "x"]


def test_other_columns_can_be_named(read):
    assert read("uid,userPassword,Old Password\njo,pw,old\n").secrets == ["pw"]
    assert read("Site:,Password:\na,pw\n").secrets == ["pw"]
    assert read("who,wifi_password,has_password\njo,pw,yes\n").secrets == ["pw"]
    assert read("who,code\njo,pw\n", column="Code").secrets == ["pw"]
    assert read("site,url,jo,pw,\n", column="4").secrets == ["pw"]
    assert read("Password\npw\n", "one.csv").secrets == ["pw"]


def test_columns_of_one_name_are_all_read(read):
    assert read("Password,user,PASSWORD\na,jo,\n,al,b\nc,kim,d\n").secrets == list("abcd")


def test_old_dashlane_has_no_header(read):
    rows = ['"empty"', *(f'"t","https://a.example","jo","{p}",""' for p in ("password", "a,b"))]
    found = read("\n".join(rows))
    assert (found.secrets, found.source.skipped) == (["password", "a,b"], {"not a login": 1})


def test_lastpass_entities_are_undone_only_if_every_password_has_them(read):
    header = "url,username,password,extra,name,grouping,fav\r\r\n"
    assert read(f"{header},jo,a&amp;b&gt;,,n,,0\r\r\n").secrets == ["a&b>"]
    assert read(f"{header},jo,a&amp;b,,n,,0\n,jo,c&d,,n,,0\n").secrets == ["a&amp;b", "c&d"]


@pytest.mark.parametrize(
    "header",
    ["Titre;Nom d'utilisateur;Mot de passe", "Название,Логин,Пароль", "Nome,Usuário,Senha"],
)
def test_translated_headers_give_context_too(read, header):
    found = read(f"{header}\n" + (";" if ";" in header else ",").join(["Bank", "jo", "pw"]))
    assert (found.secrets, found.contexts) == (["pw"], [("jo", "Bank")])


def test_hashes_in_a_password_column_are_not_rated_as_text(read):
    found = read("user,password\njo,$2b$12$abcdefghijklmnopqrstuv\nal,pw\n")
    assert (found.secrets, found.source.skipped) == (["pw"], {"hashed or encrypted": 1})


def test_a_list_is_no_table_for_one_comma(read):
    lines = ["my,password", "hunter2", "letmein", "qwerty"]
    assert read("\n".join(lines)).secrets == lines


def test_a_workbook(read):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Passwords of the office"], ["User", "Password"], ["jo", 123456]):
        book.active.append(row)
    book.save(data)
    assert read(data.getvalue()).secrets == ["123456"]


def test_a_title_that_holds_the_password_is_not_used(read):
    table = "name,url,username,password\nwifi HUNTER2,,hunter2,hunter2\nhttps://u:t0k@a.example/?k=1,,,p\n"
    assert read(table).names == [None, "a.example"]


# Structured exports


def bitwarden(*passwords, **extra):
    items = [{"type": 1, "name": "n", "login": {"password": p}, **extra} for p in passwords]
    return json.dumps({"folders": [], "items": items})


def test_bitwarden_trash_history_and_numbers(read):
    assert read(bitwarden("pw", 1.50, None, passwordHistory=[{"password": "old"}])).secrets == [
        "pw",
        "1.5",
    ]
    assert read(bitwarden("pw", deletedDate="2026-01-01")).source.skipped == {"in the trash": 1}


@pytest.mark.parametrize(
    "text",
    [
        '{"AUTHENTIFIANT": [{"title": "t", "login": "jo", "password": "pw"}]}',
        '[{"name": "t", "user": "jo", "Password": "pw"}]',
        '{"name": "t", "user": "jo", "password": "pw"}\n{"name": "other"}\n',
        '{"title": "t", "secureContents": {"username": "jo", "password": "pw"}}\n***5642***\n',
        '[{"name": "t", "login": {"username": "jo", "password": "pw"}}]',
        '{"records": [{"title": "t", "login": "jo", "password": "pw"}]}',
    ],
)
def test_json_records(read, text):
    found = read(text)
    assert (found.secrets, found.contexts) == (["pw"], [("jo", "t")])


OLD_ENTRY = "<title>t</title><username>jo</username><password>pw</password>"


@pytest.mark.parametrize(
    "text",
    [
        f"<!DOCTYPE KEEPASSX_DATABASE><database><group><entry>{OLD_ENTRY}</entry></group>"
        f"<group><title>Backup</title><entry>{OLD_ENTRY}</entry></group></database>",
        f"<?xml version='1.0'?><pwlist><pwentry>{OLD_ENTRY}</pwentry>"
        f"<pwentry><group>Backup</group>{OLD_ENTRY}</pwentry></pwlist>",
    ],
)
def test_the_xml_of_keepassx_and_keepass_1(read, text):
    found = read(text)
    assert (found.secrets, found.contexts) == (["pw"], [("jo", "t")])


def test_a_database_with_a_key_file_history_and_a_reference(shared, tmp_path):
    from pykeepass import PyKeePass

    database = PyKeePass(shared("samples/exports/keepass-recycle-bin.kdbx"), "123")
    first = database.add_entry(database.root_group, "first", "jo", "old")
    first.save_history()
    first.password = "new"
    database.add_entry(database.root_group, "second", "jo", first.ref("password"))
    database.password, database.keyfile = None, tmp_path / "key"
    database.keyfile.write_text("any file can be a key")
    database.save(tmp_path / "vault")
    found = Read(tmp_path / "vault", key_file=database.keyfile)
    assert (found.secrets.count("new"), len(found.secrets)) == (2, 7)
    (tmp_path / "cut").write_bytes((tmp_path / "vault").read_bytes()[:-500])
    assert "truncated" in Read(tmp_path / "cut", key_file=database.keyfile).problems


def test_only_the_logins_of_an_export_archive_are_read(read):
    found = read(zipped({"data.json": bitwarden("pw"), "attachments/1/list.txt": "other\n"}))
    assert (found.secrets, len(found.reader.walk.passed_over)) == (["pw"], 1)


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: zipped({"a.txt": data, "logo.png": b"\x89PNG\0\0\0\0"}),
        lambda data: gzip.compress(tarred({"a.txt": data, "README": b"Read me."})),
    ],
)
def test_compressed_lists(read, pack):
    found = read(pack(b"one\ntwo\n"))
    assert (found.secrets, found.problems) == (["one", "two"], "")


# Configuration


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("DB_PASSWORD=hunter2 # comment", "hunter2"),
        ("export apiKey=' a b '", " a b "),
        ("PGPASSWORD=`it's`", "it's"),
        ("MYSQL_PWD=12345", "12345"),
        ("SECRET_KEY_BASE=pa$$word", "pa$$word"),
        ("SMTP_PASS=$ecret", "$ecret"),
        ("AWS_SECRET_ACCESS_KEY=/wJalrXUtnFEMI/K7MDENG", "/wJalrXUtnFEMI/K7MDENG"),
        ("JWT_SECRET=${OTHER:-fallback}", "fallback"),
        ("DATABASE_URL=postgres://app:p%40ss@db:5432/app", "p@ss"),
        ("DATABASE_URL=postgres://app:p@s/s@${HOST}/app", "p@s/s"),
        ("CACHE=redis://:pw@cache:6379/0", "pw"),
        ("JDBC=jdbc:mysql://db/app?user=a&password=pw&ssl=1", "pw"),
        ('CONNECTION="Server=db;User Id=sa;Password=pw;"', "pw"),
        ("DSN=app:pw@tcp(db:3306)/app", "pw"),
        ("DB_PASSWORD: hunter2", "hunter2"),
        ('declare -x PGPASS="a b"', "a b"),
        ('MASTERKEY="a "b" c"', 'a "b" c'),
        ("DB_PASS_PROD=123", "123"),
        ("NO_REPLY_EMAIL_PASSWORD=1", "1"),
        ("NEXT_PUBLIC_CLIENT_SECRET=pw", "pw"),
        ("DB=Server=db; Password = my pass;User=sa", "my pass"),
        ("CACHE=redis:6379,password=pw,ssl=True", "pw"),
        ("DB=host=db password='a b' user=app", "a b"),
        ("BUS=Endpoint=sb://bus/;SharedAccessKeyName=Root;SharedAccessKey=pw=", "pw="),
        ("DB=jdbc:oracle:thin:app/pw@db:1521:main", "pw"),
        ("JAVA_OPTS=-Xmx1g -Ddb.password=pw", "pw"),
        ("MAIL=smtp://jo@example.com:pw@mail.example:587", "pw"),
        ("DB=postgres://app:pw@db/app?user=jo@example.com", "pw"),
        ("DB=sqlserver://db;user=sa;password={a;b};encrypt=true", "a;b"),
        ("PROXY=jo:pw@proxy:8080", "pw"),
        ("REPO=https://ghp_abcdefghijklmnopqrst@git.example/a", "ghp_abcdefghijklmnopqrst"),
        ('JAAS=PlainLoginModule required username="jo" password="pw";', "pw"),
        ("NEO4J_AUTH=neo4j/pw", "pw"),
        ("ELASTIC_CREDENTIALS=elastic:p:w", "p:w"),
        ("AUTHORIZATION=Basic am86cHc=", "pw"),
        ("AUTH_TOKEN=Bearer pw", "pw"),
        ("APP_KEY=base64:cHc=", "cHc="),
        ("REDIS_ARGS=--save 60 1 --requirepass pw", "pw"),
        (r'SETTINGS={"db": {"user": "jo", "password": "p\"w"}}', 'p"w'),
        ('DOCKER={"auths": {"registry": {"auth": "am86cHc="}}}', "pw"),
        ("RABBITMQ_ERLANG_COOKIE=pw", "pw"),
        ("CI=ghp_abcdefghijklmnopqrstuvwxyz", "ghp_abcdefghijklmnopqrstuvwxyz"),
    ],
)
def test_secrets_in_variables(read, line, secret):
    found = read(f"# Settings\n\nPORT=80\n\n{line}\n")
    assert (found.secrets, found.lines) == ([secret], [5])


@pytest.mark.parametrize(
    "line",
    [
        "PORT=5432",
        "PUBLIC_URL=https://example.com:8443/users/jo@example.com",
        "DB_USER=admin",
        "DB_PASSWORD=",
        "DB_PASSWORD=${HOME}",
        "DB_PASSWORD=$OTHER_PASSWORD",
        "DB_PASSWORD=$(cat file)",
        "DB_PASSWORD={{ vault_password }}",
        "DATABASE_URL=postgres://app:${DB_PASSWORD}@db/app",
        "DB_PASSWORD_FILE=/run/secrets/db",
        "GOOGLE_APPLICATION_CREDENTIALS=./account.json",
        "PASSWORD_MIN_LENGTH=12",
        "MYSQL_ALLOW_EMPTY_PASSWORD=yes",
        "MAX_TOKENS=4096",
        "TOKEN_URL=https://example.com/token",
        "ACCESS_TOKEN_TTL=3600",
        "AWS_ACCESS_KEY_ID=AKIAABCDEFGH",
        "STRIPE_PUBLISHABLE_KEY=pk_test_1",
        "KEYBOARD=us",
        "SSH_KEY=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 jo@host",
        r"GOOGLE_CREDENTIALS=C:\keys\account",
        'GOOGLE_CREDENTIALS={"type": "service_account"}',
        "COLUMNS=name,url,username,password",
        "BYPASS_CACHE=sometimes",
        "PWD=/home",
        "TOKEN_EXPIRES_IN=1h",
        "REFRESH_TOKEN_EXPIRATION_MS=86400000",
        "SMTP_AUTH=login",
        "BCRYPT_SALT=10",
        "MAX_NEW_TOKENS=512",
        "MYSQL_RANDOM_ROOT_PASSWORD=1",
        "IMAGE_PULL_SECRET=registry",
        "NEXT_PUBLIC_MAPS_KEY=abc",
        r"SSL_KEY=C:\certs\site.pfx",
        "DB_PASSWORD=$db_password",
        "DB_PASSWORD=${env:DB_PASS}",
        "DB_PASSWORD=%env(DB_PASSWORD)%",
        "DB_PASSWORD=projects/p/secrets/db/versions/1",
        "DATABASE_URL=postgres://app:$(DB_PASS)@db/app",
        "BASIC_AUTH=admin:$apr1$saltsalt$abcdefghijklmnopqrstuv",
        "KEYSTORE_SECRET=" + "QUJD" * 3000,
        "ADMIN_PASSWORD='$2b$12$abcdefghijklmnopqrstuv'",
    ],
)
def test_variables_that_are_no_secrets(read, line):
    found = read(line, ".env")
    assert (found.secrets, found.problems, found.source.skipped.total()) == ([], "", 1)


def test_shell_commands_and_comments_in_a_dotenv_file_are_no_fault(read):
    found = read("set -a\n; a note\nsource .env.base\nDB_PASSWORD=pw\nunset OTHER\n", ".envrc")
    assert (found.secrets, found.problems) == (["pw"], "")


def test_a_repeated_variable_is_judged_each_time(read):
    assert read("DB_PASSWORD=a\nDB_PASSWORD=b\n").secrets == ["a", "b"]


def b64(data):
    return base64.b64encode(data).decode()


def test_kubernetes_secrets(read):
    docker = json.dumps({"auths": {"r": {"username": "u", "password": "reg", "auth": "dTpyZWc="}}})
    found = read(f"""\
kind: ConfigMap
apiVersion: v1
data: {{password: elsewhere}}
---
apiVersion: v1
kind: Secret
metadata: {{name: db}}
data:
  username: {b64(b"admin")}
  password: {b64(b"replaced")}
  echoed: {b64(b"pw" + bytes([10]))}
  binary: {b64(bytes([255, 0, 1]))}
  .dockerconfigjson: {b64(docker.encode())}
stringData:
  password: 0123
  url: mysql://u:inside@db/app
""")
    assert found.secrets == ["0123", "pw\n", "/wAB", "reg", "inside"]
    assert (found.names[0], found.lines[0]) == ("db/password", 15)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("config.yaml", "user: jo\n# password: old\npassword: my#pass word # A comment.\n"),
        ("credentials", "[default]\naws_secret_access_key = my#pass word\n"),
        ("redis.conf", 'requirepass "my#pass word"'),
        ("gitlab.rb", "port 1\nrails['smtp_password'] = 'my#pass word'\n"),
    ],
)
def test_a_file_in_a_secret_is_not_rated_whole(read, name, file):
    assert read(f"kind: Secret\ndata:\n  {name}: {b64(file.encode())}").secrets == ["my#pass word"]


def test_data_that_was_never_encoded(read):
    found = read("kind: Secret\ndata: {a: changeme, b: <in base64>, c: $PASSWORD}")
    assert (found.secrets, found.problems) == (["changeme", "<in base64>"], "")


def test_kubernetes_lists_in_json(read):
    secret = {"kind": "Secret", "data": {"token": b64(b"pw")}}
    assert read(json.dumps({"apiVersion": "v1", "items": [secret], "kind": "List"})).secrets == [
        "pw"
    ]


def test_compose(read):
    read("API_KEY=from-file\n", "app.env")
    found = read("""\
x-common: &common
  SHARED_SECRET: 12:30
services:
  db:
    environment:
      <<: *common
      POSTGRES_PASSWORD: pa$$word
      OTHER_PASSWORD: $other
      NO_VALUE_PASSWORD:
  web:
    env_file: [app.env, {path: ../outside.env}]
    environment:
      - ADMIN_PASSWORD=${ADMIN:-a=b}
      - NEEDED_TOKEN=${TOKEN:?set it}
      - ARGUMENT=${ROOT_PASSWORD-root}
      - BARE_PASSWORD
  worker:
    environment: *common
""")
    assert found.secrets == ["pa$word", "12:30", "a=b", "root", "from-file"]
    assert (found.names[0], found.lines[0]) == ("db/POSTGRES_PASSWORD", 7)


def test_compose_commands_and_its_first_version(read):
    text = """\
cache:
  image: redis
  command: redis-server --requirepass one --auth --token-file /a
web:
  build: .
  entrypoint: sh -c "migrate postgres://jo:three@db/app"
  command: [serve, --admin-password=two, --password, "${REFERENCE}"]
"""
    found = read(text, "docker-compose.yml")
    assert found.secrets == ["one", "three", "two"]
    assert found.names == ["cache/--requirepass", "web/entrypoint", "web/--admin-password"]


# Folders


def test_a_folder_accounts_for_every_file(tmp_path):
    files = {
        "a/.env": "DB_PASSWORD=one\n",
        "a/compose.yml": "services:\n  web:\n    env_file: .env\n",
        "leak": "two random words or more\n",
        "skipped/list.txt": "no\n",
        "node_modules/x/.env": "DB_PASSWORD=no\n",
        "main.py": "PASSWORD = 'no'\n",
        "requirements.txt": "numpy\n",
        "package.json": '{"name": "x"}',
        "ci.yml": "jobs:\n  test:\n    run: x\n",
        "notes.txt": "Call the bank on Monday, and ask about it.\n",
        "sales.csv": "item,price\nfig,3\n",
        "empty": "",
        "run": "#!/bin/sh\nmake\n",
        "kernel.pxd": "cimport\n",
        "PKG-INFO": "Name: x\nVersion: 1\n",
        "chart/deployment.yaml": "apiVersion: v1\n{{- if .Values.on }}\nkind: Service\n",
        "settings.json": '{"a": 1, // A comment.\n}',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found = Read(tmp_path, walk=Walk(["skipped/"]))
    assert (sorted(found.secrets), found.problems) == (["one", "two random words or more"], "")
    reader = found.reader
    assert (len(reader.sources), len(reader.walk.passed_over), reader.walk.excluded) == (3, 13, 1)


BLOB = bytes(range(256))


def read_folder(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Read(folder)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("model.bin", BLOB),
        ("db.sqlite3", BLOB),
        ("favicon", b"\0\0\1\0" + BLOB),
        ("data.pkl.gz", gzip.compress(BLOB)),
        ("assets.7z", b"7z\xbc\xaf"),
        ("broken.json", '{"name": '),
        ("compat", "8\n"),
        ("TODO", "- better errors\n- more tests\n"),
        ("matrix.txt", "1 2 3\n4 5 6\n"),
        ("floats.txt", "1.5e3\n2.25\n"),
        ("SOURCES.txt", "src/a.py\nsrc/b.py\n"),
        ("password_reset_subject.txt", "{% load i18n %}\n{{ site }}\n"),
        ("common-password", "password\trequisite\tpam_deny.so\n"),
        ("messages.properties", "login.password=Password\n"),
        ("4e1295a3.0", "-----BEGIN CERTIFICATE-----\nMIIC\n-----END CERTIFICATE-----\n"),
        ("secret.yaml", "kind: Secret\n{{- if .Values.on }}\ndata:\n  a: {{ .Values.a }}\n"),
    ],
)
def test_what_is_plainly_no_store_is_passed_over_in_a_folder(tmp_path, name, content):
    found = read_folder(tmp_path, name, content)
    assert (found.secrets, found.problems) == ([], "")
    assert list(found.reader.walk.passed_over) == [str(tmp_path / name)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("passwords.dat", BLOB),
        (".env.production", BLOB),
        ("leak.7z", b"7z\xbc\xaf"),
        ("logins.csv", "a,b,c\nd,e,f\ng,h,i\n"),
        ("export.json", bitwarden("pw")[:-9]),
        ("backup.gpg", BLOB),
    ],
)
def test_what_looks_like_a_store_and_cannot_be_read_never_passes(tmp_path, name, content):
    assert name in read_folder(tmp_path, name, content).problems


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "dragon\n"),
        ("a.lst", "      7 dragon\n"),
        ("a.txt", "jo@example.com:dragon\n"),
        ("secrets/db", "dragon\n"),
        ("production", "PORT=80\nDB_PASSWORD=dragon\n"),
        ("application.properties", "spring.datasource.password=dragon\n"),
    ],
)
def test_lists_and_settings_are_found_in_a_folder(tmp_path, name, content):
    assert read_folder(tmp_path, name, content).secrets == ["dragon"]


def test_an_env_file_of_any_name_is_read_when_compose_names_it(tmp_path):
    (tmp_path / "a.settings").write_text("db_password=dragon\n")
    found = read_folder(tmp_path, "compose.yml", "services:\n  a:\n    env_file: a.settings\n")
    assert (found.secrets, found.reader.walk.passed_over) == (["dragon"], {})


# Bad input


LIST = "".join(f"password{n}\n" for n in range(5000)).encode()
BAD = {
    "encrypted export": [
        '{"encrypted": true, "items": [{"login": {"password": "2.abc|def"}}]}',
        zipped({"Proton Pass/data.pgp": "anything"}),
        "-----BEGIN PGP MESSAGE-----\n\nabc\n",
        '<KeePassFile><Value Protected="True">abc</Value></KeePassFile>',
    ],
    "truncated": [
        gzip.compress(LIST)[:-30],
        bz2.compress(LIST)[:-30],
        lzma.compress(LIST)[:-30],
        zipped({"a.txt": LIST})[:-30],
        tarred({"a.txt": LIST})[:9000],
        tarred({"a.txt": b"a\n", "b.txt": b"b\n"})[:1024],
        bitwarden("pw")[:-9],
        "<KeePassFile><Root><Group>",
        "url,username,password,totp\na,b,pw,\nc,d,p",
        'kind: Secret\nstringData: {a: "pw',
    ],
    "Firefox's encrypted store": ['{"logins": [{"encryptedPassword": "MDIE"}]}'],
    "not closed": ['name,username,password\na,b,"pw', 'DB_PASSWORD="pw\n'],
    "more cells": ["name,username,password\na,b,p,w\n"],
    "binary file": [bytes(range(256)) * 4, b"\x7fELF\2\1\1\0\0\0\0\0"],
    "expands past the limit": [
        zipped({"a.txt": b"a\n" * 10_000_000}),
        "services:\n  a: &a {}\n" + "  b: *a\n" * 5000,
        gzip.compress(tarred({"a.txt": (b"a" * 9999 + b"\n") * 2000})),
    ],
    "archives deep": [gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a"))))],
    "nested": ['{"a": ' + "[" * 100_000, "kind: Secret\ndata: " + "[" * 500 + "]" * 500],
    "XML entities": ['<!DOCTYPE a [<!ENTITY b "c">]><KeePassFile>&b;</KeePassFile>'],
    "has a line of over": ["a" * 2_000_000],
    "not base64": ["kind: Secret\ndata:\n  password: not-base64!\n"],
    "without a password column": [
        "id,name,city\n1,Jo,Oslo\n2,Al,Rome\n",
        "a,b,c\nd,e,f,g\nh\ni,j,k,l,m\n",
    ],
    "list of hashes": [
        "root:$6$salt$abcdefghijklmnopqrstuvwxyz:19000:0:99999:7:::\n",
        f"{MD5.upper()}:52\n",
    ],
    "no known export": ['{"name": "package"}', "<?xml version='1.0'?><feed/>"],
    "needs its master password": [b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5\0\0"],
    "labelled notes": ["Bank\nLogin: jo\nPassword: pw\n\nShop\nLogin: al\nPassword: pw\n"],
    "is empty": [""],
}


@pytest.mark.parametrize(
    ("cause", "index"), [(cause, index) for cause in BAD for index in range(len(BAD[cause]))]
)
def test_bad_input_is_named(read, cause, index):
    assert cause in read(BAD[cause][index]).problems


@given(st.data())
def test_damage_anywhere_is_a_message_and_never_a_crash(read, data):
    whole = data.draw(
        st.sampled_from(
            [
                bitwarden("pw").encode(),
                zipped({"a.txt": "pw\n", "b.csv": "user,password\njo,pw\n"}),
                gzip.compress(tarred({"a.txt": b"pw\n"})),
                b"kind: Secret\ndata: {a: cHc=}\nstringData:\n  b: [c]\n",
                b"services:\n  a: &a\n    <<: *a\n    environment: [A_KEY=c]\n    env_file: x",
            ]
        )
    )
    start = data.draw(st.integers(0, len(whole)))
    found = read(whole[:start] + data.draw(st.binary(max_size=2)) + whole[start + 1 :])
    assert found.source or found.reader.walk.passed_over


def test_a_password_past_the_limit_is_refused_and_a_stored_file_is_not(read):
    assert "over 10,000" in read(f"DB_PASSWORD={'a' * 10_001}\n", ".env").problems
    assert not read(f"TLS_KEY={'a' * 10_001}\n", ".env").problems
