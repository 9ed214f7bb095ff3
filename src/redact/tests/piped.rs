//! Piped text has no name, so its lines tell whether it is configuration. `§` stands for a credential.

use super::*;
use crate::tool_output::log_prefix;

fn check(form: &str) {
    check_in(Source::Piped, form, &noise(14));
}

#[test]
fn configuration_and_environments_behind_any_prefix() {
    for form in [
        "DB_PASSWORD=§",
        "[\"DB_PASSWORD=§\",\"HOME=/a\"]",
        "A=1\nNOTE=made\nfor the shop\nB=2\nC=3\nAPI_TOKEN=§",
        "cache.example:6380,password=§,ssl=True",
        "cache.example:6380,ssl=True,password=§",
        "{\n  HOME: '/a',\n  DB_PASSWORD: '§',\n  PORT: '1'\n}",
        "url jdbc:oracle:thin:shop/§@db:1521/a",
        "$ env\nHOME=/home/a\nLESSOPEN=| /usr/bin/lesspipe %s\nAPI_TOKEN=§\n_=/usr/bin/env",
        "declare -x API_TOKEN=\"§\"\ndeclare -x HOME=\"/home/a\"",
        "[\n  {\n    \"Env\": [\n      \"DB_PASSWORD=§\",\n      \"A=db-1a2b3c\"\n    ]\n  }\n]",
        "WARN[0000] version is obsolete\nservices:\n  db:\n    environment:\n      DB_PASSWORD: §\n    image: a",
        "jobs:\n  if: always()\n  run: |\n    for a in b; do\n      import c\n  a: b\n  token: §",
        "a: 1\nb: 2\nmessage: The pod has waited\n  for a node\ntoken: §",
        "about = \"\"\"\nfor the shop\n\"\"\"\ntoken = \"§\"",
        "--- a/c.yml\n+++ b/c.yml\n@@ -9,2 +9,2 @@ data:\n-  a: §\n+  a: §\n kind: Secret",
        "data:\n  dsn: §\nkind: Secret",
        "[db]\n; rotate\npassword = §",
        "3:  password: §\n9:  token: §",
        "resource \"a\" \"b\" {\n  password = \"§\"\n  token = local2.value\n}",
        "# syntax=a\nFROM a\nRUN make\nENV DB_PASSWORD §",
        "<?xml version=\"1.0\"?>\n<password>§</password>",
        "Run env\nCI=true\nDB_PASSWORD=§\nPATH=/bin\nHOME=/a\nRun the tests\nall of them\npassword=deriveKey",
        "a.py:3:password = derive2Key\nc.yml:4:  password: §\nc.yml-5-  - name: A_TOKEN\nc.yml:6:    value: §",
        "c.yml:password: §\npom.xml:7:  <password>§</password>\nDockerfile:2:ENV A_TOKEN §",
        "a.py\n3:password = derive2Key\n\nc.yml\n4:password: §",
        "--- a/c.yml\n+++ b/c.yml\n@@ -1 +1,2 @@\n password: |\n+  §",
    ] {
        check(form);
        check(&form.replace('\n', "\r\n"));
        for prefix in log_prefix::SAMPLES {
            check(&String::from_iter(form.lines().map(|line| format!("{prefix}{line}\n"))));
        }
    }
}

#[test]
fn code_and_messages_stay() {
    for text in [
        "def login(user):\n    password = derive2Key\n    token = lexer2.next\n    a = 1\n    b = 2",
        "import os\nA = {\n  \"password\": derive2Key,\n  \"a\": 1,\n  \"b\": 2,\n  \"c\": 3,\n  \"d\": 4,\n}",
        "module.exports = {\n  a: 1,\n  b: 2,\n  c: 3,\n  password: deriveKey\n}",
        "export default {\n  a: 1\n  b: 2\n  c: 3\n  password: deriveKey\n}",
        "interface A {\n  a: B\n  b: B\n  c: B\n  password: DeriveKey\n}",
        "3:    password: Option<Derive2Key>,",
        "connect(host=a,password=derive2Key,ssl=True)",
        "f({a:1,password=derive2Key})",
        "import os\nA=1\nB=2\nC=3\nD=4\nSECRET_KEY=settings.keyName",
        "this.a = a;\nthis.password = derive2Key;",
        "a = connect(b)\npassword = derive2Key",
        "#!/bin/sh\nPATH=/bin\nA=1\nB=2\nPASSWORD=deriveKey",
        "<template>\n<a :password=\"derive2Key\"/>",
        "a.rs:3:5: error: unexpected password: deriveKey\nc.yml:3:5: unexpected password: deriveKey",
        "SyntaxError: unexpected password: deriveKey",
        "a.py:    password = derive2Key\nsrc/a.js:    password: derive2Key,",
        "Traceback (most recent call last):\n  File \"a.py\", line 3\n    password = derive2Key",
    ] {
        check(text);
    }
}

#[test]
fn a_setting_that_ends_a_line_of_any_text() {
    for line in [
        "db  | DB_PASSWORD=§",
        "+ export API_TOKEN='§'",
        "  3\t  password: §",
        "GET /a?token=§&page=2",
    ] {
        check(&format!("starting the job\r\n{line}\r\nls: cannot access it\r\n"));
    }
    for line in [
        "token = sha256sum",
        "password: read2(user)",
        "token: Token64,",
        "max_tokens=4096",
        "token=self.oauth2_token",
        "apiKey: this.config.v2Key",
        "if password==other2x",
    ] {
        check(&format!("starting the job\n    {line}\nls: cannot access it\n"));
    }
    check(
        "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-    password=derive2Key\n+    password=derive3Key\n",
    );
}

#[test]
fn a_value_is_found_before_its_name() {
    for form in [
        "env:\n- value: §\n  note: a\n  name: DB_PASSWORD\n- value: Other4Value\n  name: OTHER",
        "env:\n- name: OTHER\n  value: Other4Value\n- name: DB_PASSWORD\n  value: §",
        r#"[{"value": "§", "name": "DB_PASSWORD"}, {"value": "Other4Value", "name": "OTHER"}]"#,
        r#"[{"value": "Other4Value"}, {"name": "DB_PASSWORD", "value": "§"}]"#,
        r#"<a><add value="§" key="DbPassword"/><add value="Other4Value" key="Other"/></a>"#,
        "<a><b><value>§</value><name>password</name></b><b><value>Other4Value</value><name>c</name></b></a>",
    ] {
        check(form);
    }
}

#[test]
fn a_hunk_is_judged_with_its_file_in_view() {
    let (old, new) = (noise(12), noise(14));
    for (path, file, gap) in [
        ("a.yml", format!("data:\n  a: {new}\nkind: Secret\n"), "  a: "),
        ("a.yml", format!("password: |\n  {new}\n"), "  "),
    ] {
        for prefix in ["", "[INFO] "] {
            let diff = format!("--- a/{path}\n+++ b/{path}\n@@ -2 +2 @@\n-{gap}{old}\n+{gap}{new}");
            let diff = String::from_iter(diff.lines().map(|line| format!("{prefix}{line}\n")));
            for source in [Source::Piped, Source::Prompt] {
                let found = find_beside(&diff, source, &|_| Some(file.clone()));
                assert_eq!(
                    Vec::from_iter(found.iter().map(|it| &diff[it.range.clone()])),
                    [&old, &new]
                );
            }
        }
    }
}
