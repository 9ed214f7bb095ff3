//! Credentials that are known by their place. In these forms, `§` stands for one.

use super::*;

fn check(path: Option<&str>, form: &str, value: &str) {
    check_in(path.map_or(Source::Other, Source::File), form, value);
}

#[test]
fn the_password_in_a_url() {
    for value in [&noise(12), "hunter22", "p@ss-w0rd!", "p%40ssw0rd", "a#b9Xy?z1", "Xk29/dLq8+zPw"]
    {
        for form in [
            "postgres://app:§@db.internal:5432/shop",
            "URL = \"redis://:§@cache\"",
            "git clone https://me@example.com:§@host/a.git b@c",
            "amqp://a:§@one,amqp://b:§@two",
            r#"{"url":"postgres:\/\/app:§@db\/shop","mail":"a@b"}"#,
            "sql.Open(\"mysql\", \"root:§@tcp(db:3306)/shop\") DSN=app:§@unix(/run/db)/shop",
            "mysql://root:§@tcp(db:3306)/shop",
        ] {
            check(Some("a.py"), form, value);
        }
    }
    check(None, "jdbc:mysql://db/shop?user=app&password=§&ssl=true", &noise(12));
    check(None, "jdbc:sqlserver://db;user=app;password=§;", &noise(12));
}

#[test]
fn a_token_that_stands_for_the_user() {
    for form in ["https://§:x-oauth-basic@github.com/a", "https://§@host/a", "https://§:@host"] {
        check(None, form, &noise(32));
        check(None, form, &"0a1b2c3d".repeat(5));
    }
}

#[test]
fn an_aws_session_token_in_any_text() {
    let (shaped, plain) = (["IQoJb3Jp", "Z2luX2Vj", &noise(40), "/+a=="].concat(), noise(120));
    for (lead, token) in
        [("AWS_SESSION_TOKEN=", &shaped), ("a ", &shaped), ("aws_session_token = ", &plain)]
    {
        assert_eq!(redacted(&format!("{lead}{token}\n")), format!("{lead}[REDACTED:aws]\n"));
    }
    check(None, "https://s3/a?X-Amz-Security-Token=§&b=c", &format!("{0}%2F{0}", noise(20)));
}

#[test]
fn urls_with_no_password_stay() {
    for text in [
        "https://user:password@host https://user:${PASSWORD}@host https://a:<token>@host",
        "f\"https://{user}:{password}@host\" \"https://%s:%s@host\" https://a:$GITHUB_TOKEN@host",
        "http://localhost:4873/@scope/name http://[::1]:8080/a@b ssh://git@host:22/a.git",
        "docker://alpine:3.19-slim@sha256:0a1b https://host:8443?mail=a@b.example",
        "https://host/reset?password=new_password https://host/?password={password}",
        r"http:\/\/localhost:4873\/@scope https://$TOKEN:x-oauth-basic@host ssh://git@host:A2b/C3d@v1",
        "user:password@tcp(db)/a %s:%s@tcp(%s)/a [user[:password]]@tcp(db) mysql://root@tcp(db)/a",
    ] {
        check(None, text, "");
    }
}

#[test]
fn the_value_of_a_telling_key() {
    for (path, form) in [
        ("a.yml", "env:\r\n  POSTGRES_PASSWORD: §  # rotate\r\n  USER: app\r\n"),
        ("a.yml", "environment:\n  - DB_PASSWORD=§\n  - \"API_TOKEN=§\"\n"),
        ("a.yaml", "- name: DB_PASSWORD\n  value: '§'\n- name: HOST\n  value: db-1.internal"),
        ("a.yml", "password: |\n  §\nhost: db-1.internal"),
        ("a.yml", "password: &shared §\n# password: §\nsecret: ${SECRET:-§}"),
        ("a.yml", "secrets: {db_password: §, user: app}\na: {auth: {token: §}}"),
        ("a.json", "{\"clientSecret\":\"§\",\"a\":\"kept\",\"auth\":{\"apiKey\":\"§\"}}"),
        ("a.json", "{\"Default\": \"Server=db;User Id=app;Password=§;Encrypt=true\"}"),
        ("a.toml", "[db]\npassword = '§'\nother = { token = \"§\" }"),
        ("A.INI", "[db]\npasswd = § ; rotate\nDB_PASS=§\nPASSWORD_PROD=§"),
        ("a.properties.bak", "spring.datasource.password=§\njwt.secret : §"),
        ("a.yml", "token:\n    §\npassword: # rotate\n\n  '§'\nhost:\n  db-1.internal"),
        ("a.yml", "passwords:\n- §\n- \"§\" # old\nhosts:\n- db-1\napi_keys: [§, §]"),
        ("a.yml", "secrets:\n  - DB_PASSWORD=§\npassword:\n  value: §"),
        ("a.json", "{\"password\":\n\"§\",\n\"host\":\n\"db-1.internal\"}"),
        ("a.json", "{\"passwords\": [\"§\",\"§\"], \"hosts\": [\"db-1.internal\"]}"),
        ("a.json", "\"tokens\":\n[\n  \"§\",\n  \"§\"\n],\n\"secret\": {\"value\": \"§\"}"),
        ("a.toml", "secret = \"\"\"\n§\n\"\"\"\nhost='db-1'\npasswords = ['§',\n'§']"),
        ("a.properties", "spring.datasource.password §\ndb.password=\\\n  §\nhost db-1.internal"),
        ("redis.conf", "requirepass\t\"§\"\nfastcgi_pass php-fpm:9000;"),
        ("prod.tfvars", "api_token = \"§\"\npassword = random_password.db.result"),
        ("a.tf", "variable \"db_password\" {\n  type = string\n  default = \"§\"\n}"),
    ] {
        for value in [noise(24), format!("Tr0ub4dor!{}", noise(3)), "0a1b2c3d".repeat(4)] {
            check(Some(path), form, &value);
        }
    }
    check(Some("a.json"), "{\"tokens\": [\"§\"]}", &noise(12));
    check(Some("a.yml"), "password: '§'", "a{{b9$(Xk2");
    check(Some("a.json"), "{\"Authorization\": \"Bearer §\"}", &noise(30));
}

#[test]
fn what_is_no_secret_stays() {
    let values = "${{ secrets.GITHUB_TOKEN }}|${DB_PASSWORD}|$DB_PASSWORD|{{ vault_password }}|\
        <password>|%PASSWORD%|$next-version$|4096|1234567|^4.0.0|1.2.3-beta.1|write|postgres|true|Password|\
        Enter your password|パスワード|Contraseña|your-password-here|changeme|********|\
        /run/secrets/db|!secret db|*shared|DB_PASSWORD|os.getenv('X')|ENC[AES256_GCM,data:0a1b]|\
        Nouveau_mot_de_passe|os.environ/API_TOKEN2|settings.API_TOKEN2|var.password2|[db_password]|<b>8+</b>.";
    for value in values.split('|').chain(["required|min:8", "required,min=8", "max:255"]) {
        for key in ["password", "id-token", "client_secret"] {
            check(Some("a.yml"), &format!("{key}: {value}"), "");
            check(Some("a.json"), &format!("{{\"{key}\": \"{value}\"}}"), "");
        }
    }
    for text in [
        "secretName: tls-cert-2024\nimagePullSecret: registry-prod\nsecretKey: postgres-password",
        "token: next_token\noutput_token: Jobs[-1].JobId\nNextToken: q7Zx2Lm9Kd4Rwq7Zx2",
        "password_file: db-pass-1\nforgotPassword: forgot-password\npassword: var.db_password",
        "password:\n  minLength:\n    a1-b2-c3\nsecrets:\n  - db_password2\npassword:\n  - min:12",
        "PASSWORD=\nHOST=db-1.internal\npassword =\n[server-1a2b]\ntokens: [utf8Decoder, '##ing2']",
        "password: '^(?=.*[a-z]).{8,}$'\ntoken: 2024-01-01T00:00:00Z",
    ] {
        check(Some("a.yml"), text, "");
    }
    check(Some("a.py"), &format!("password = {}", noise(12)), "");
}

#[test]
fn a_configuration_files_hunks_in_a_diff() {
    let code = "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+password = derive2Key\n";
    for diff in [
        "--- a/c.yml\n+++ b/c.yml\n@@ -1,2 +1,2 @@\n token: §\n-password: §\n+password: §\n",
        "--- \"a/\\303\\251.ini\"\n+++ /dev/null\n@@ -1 +0,0 @@\n-password=§\n",
        "--- c.toml\t2024-01-01\r\n+++ c.toml\t2024-01-02\r\n@@ -0,0 +1 @@\r\n+token = \"§\"\r\n",
        "\x1b[1m--- a/c.yml\x1b[m\n\x1b[1m+++ b/c.yml\x1b[m\n\x1b[36m@@ -0,0 +1 @@\x1b[m\n\
         \x1b[32m+\x1b[m\x1b[32mpassword: §\x1b[m\n",
    ] {
        let prose = "commit 0a1b\n\n    password: derive2Key\n";
        check(None, &[code, diff, code, diff, prose].concat(), &noise(14));
    }
}

#[test]
fn dockerfiles_and_xml() {
    for (path, form) in [
        (
            "Dockerfile",
            "FROM a\nENV DB_PASSWORD=§\nARG NPM_TOKEN=\"§\"\nENV API_TOKEN §\nARG A_TOKEN",
        ),
        ("api.dockerfile", "ENV A=db-1 B_PASSWORD=§ \\\n    C_TOKEN=§ \\\n    D=db-1.internal"),
        ("Dockerfile.prod", "RUN --mount=type=secret,id=npm_token2 npm ci\nenv DB_PASSWORD §"),
        (
            "settings.xml",
            "<server><id>db-1a2b3c</id><password>§</password><a>db-1a2b3c</a></server>",
        ),
        ("a.xml", "<wsse:Password Type=\"text\">\r\n  §\r\n</wsse:Password>\r\ndb-1a2b3c"),
        ("a.xml", "<password><![CDATA[§]]></password><password/>db-1a2b3c"),
        ("a.xml", "<Resource user=\"app\"\n  password=\"§\" url=\"db-1a2b3c\"/>"),
        ("a.xml", "<property name=\"db.password\">§</property><p name=\"host\">db-1a2b3c</p>"),
        (
            "a.xml",
            "<name>db.password</name>\n<value>§</value>\n<name>a</name><value>db-1a2b3c</value>",
        ),
        ("Info.plist", "<key>ApiToken</key>\n<string>§</string>"),
        ("nuget.config", "<add key=\"ClearTextPassword\" value=\"§\" /><add value=\"db-1a2b3c\"/>"),
    ] {
        check(Some(path), form, &noise(24));
    }
    let stays =
        "<password>${env.PASSWORD}</password><string name=\"password\">Use 8 or more</string>";
    check(Some("a.xml"), stays, "");
    check(Some("dockerfile.go"), "password = derive2Key", "");
}

#[test]
fn a_connection_strings_password_in_any_text() {
    for form in [
        "var c = \"Server=db;User Id=app;Password=§;Encrypt=true\";",
        "\"PWD={§};Driver={ODBC Driver 18};UID=app\"",
        "connect(\"host=db dbname=shop password=§ sslmode=require\")",
        "Data Source=db; password='§'",
    ] {
        check(Some("a.cs"), form, &noise(12));
    }
    for text in [
        "connect(host=host, password=password2)",
        "connect(host=h,password=password2) a.host=e;a.password=secret2;",
        "$\"Server={host};Password={password2};\" \"host=%s password=%s\" Server=a;Password=<password>;",
        "\"Server=db;Password='\" + password2 + \"'\"",
        "host=db\npassword=hunter22",
    ] {
        check(Some("a.py"), text, "");
    }
}

#[test]
fn a_storage_urls_signature() {
    let (base64, hex) = (format!("{}%2B{}%3D", noise(20), noise(22)), "0a1b".repeat(16));
    for (form, signature, kind) in [
        ("https://a.blob.core.windows.net/c?sv=2024-11-04&sp=r&sig=§", &base64, "azure"),
        ("\"?sig=§&amp;se=2026-01-01&amp;sv=2024-11-04\"", &base64, "azure"),
        ("https://s3/a?X-Amz-Expires=60&X-Amz-Signature=§&b=c", &hex, "aws"),
        ("https://gcs/a?X-Goog-Expires=60&X-Goog-Signature=§", &hex, "google"),
    ] {
        let expected = form.replace('§', &format!("[REDACTED:{kind}]"));
        assert_eq!(redacted(&form.replace('§', signature)), expected);
    }
    check(None, &format!("verify(sig={hex}) ?sv=2024&sig=<signature> ?sv=2024&sig={{sig}}"), "");
}

#[test]
fn a_quoted_password_with_spaces_goes_and_a_sentence_stays() {
    for value in ["correct horse battery 9", "Tr0ub4dor and 3", "my s3cret phrase", "Red Fox 42"] {
        check(Some("a.yml"), "password: \"§\"", value);
        check(Some("a.xml"), "<password>§</password>", value);
    }
    for value in [
        "correct horse battery",
        "Must be at least 8 characters",
        "Mindestens 8 Zeichen",
        "Enter the 2FA code again",
        "{{ lookup('a', 1) }}",
        "$(cat /run/pw1)",
        "%1$s is wrong",
    ] {
        check(Some("en.json"), &format!("{{\"password\": \"{value}\"}}"), "");
    }
}

#[test]
fn every_value_of_a_kubernetes_secret() {
    for (path, form) in [
        ("a.yml", "data:\n  dsn: §\n  user: \"§\" # old\nkind: Secret\nmetadata:\n  name: db\n"),
        (
            "a.yml",
            "kind: Secret\nstringData:\n  a.txt: |\n    §\n---\nkind: ConfigMap\ndata:\n  a: kept",
        ),
        (
            "a.yml",
            "items:\n- data:\n    a: kept\n  kind: ConfigMap\n- data:\n    a: §\n  kind: Secret\n- data:\n    a: kept\nkind: List",
        ),
        (
            "a.yml",
            "kind: Secret\r\ndata:\r\n{{- if .a }}\r\n  a: {{ .a | b64enc }}\r\n  b: §\r\n  c: ${C}\r\n  d: \"\"",
        ),
        (
            "a.yml",
            "note: |\n  {\"data\":{\"a\":\"§\"},\"kind\":\"Secret\",\"metadata\":{\"name\":\"db\"}}",
        ),
        (
            "a.json",
            "{\n \"data\": {\n  \"a\": \"§\"\n },\n \"kind\": \"Secret\",\n \"b\": {\"c\": \"kept\"}\n}",
        ),
        (
            "a.json",
            r#"{"note": "{\"data\":{\"a\":\"§\"},\"kind\":\"Secret\"}\n", "data": {"a": "kept"}}"#,
        ),
        ("a.yml", "kind: ConfigMap\ndata:\n  a: kept\nref:\n  kind: Secret\n  name: db"),
        (
            "a.diff",
            "--- a.yml\n+++ a.yml\n@@ -1,3 +1,3 @@\n data:\n-  a: §\n+  a: §\n type: Opaque\n",
        ),
    ] {
        check(Some(path), form, "YWRtaW4=");
        check(Some(path), form, "admin");
    }
}

#[test]
fn a_coloured_match_hides_nothing() {
    check(Some("a.yml"), "db_\x1b[31mpass\x1b[mword: \x1b[1m§\x1b[m\n", &noise(12));
    assert_eq!(
        redacted(&format!("\x1b[31mghp\x1b[m_{}\n", noise(36))),
        "\x1b[31m[REDACTED:github]\n"
    );
    check(None, "\x1b]8;;https://a:§@host\x1b\\link\x1b]8;;\x1b\\", &noise(12));
}
