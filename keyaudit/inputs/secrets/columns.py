"""What exports call their columns and their bins. The translations are model-written.

Each list of columns is in order of preference.
"""


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


PASSWORD = _names(
    "password, login_password, login password, passwd, pass, pwd, pw, passphrase, "
    "passwort, kennwort, mot de passe, contraseña, contrasena, senha, palavra-passe, wachtwoord, "
    "hasło, lösenord, adgangskode, passord, salasana, heslo, jelszó, parola, parolă, lozinka, "
    "geslo, şifre, kata sandi, mật khẩu, пароль, парола, κωδικός πρόσβασης, סיסמה, كلمة المرور, "
    "รหัสผ่าน, 密码, 密碼, パスワード, 비밀번호, 암호, passwords, plaintext, cleartext, secret"
)
USER = _names(
    "username, login_username, login username, login name, user name, user_name, user, login, "
    "samaccountname, userid, user_id, benutzername, benutzer, nom d'utilisateur, "
    "nom d’utilisateur, utilisateur, identifiant, nombre de usuario, usuario, nome de usuário, "
    "usuário, nome utente, utente, gebruikersnaam, nazwa użytkownika, användarnamn, "
    "имя пользователя, логин, 用户名, 使用者名稱, ユーザー名, ユーザ名, 사용자 이름, email, e-mail"
)
TITLE = _names(
    "title, name, account, service, titel, konto, titre, nom, título, nombre, titolo, nome, "
    "tytuł, nazwa, название, 标题, 名称, タイトル, 제목"
)
URL = _names(
    "url, login_uri, login uri, login_url, web site, website, uri, site, hostname, host, origin, "
    "origin_url, domain, webseite, site web, sitio web, sito web, сайт, 网址, 网站"
)
BINS = frozenset(
    _names(
        "recycle bin, papierkorb, corbeille, papelera, papelera de reciclaje, cestino, lixeira, "
        "reciclagem, prullenbak, kosz, koš, papperskorg, papirkurv, roskakori, lomtár, "
        "geri dönüşüm kutusu, корзина, кошик, 回收站, 回收桶, ごみ箱, ゴミ箱, 휴지통"
    )
)
