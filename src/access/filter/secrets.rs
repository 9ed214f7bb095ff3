//! The names of files and directories that hold secrets, in any letter case.

use std::iter;
use std::path::Path;

use super::names;

/// Nothing in these is swept, even from inside.
const DIRECTORIES: [&str; 4] = [".ssh", ".aws", ".gnupg", ".kube"];
const DOT_FILES: [&str; 22] = [
    ".authinfo",
    ".boto",
    ".credentials",
    ".dev.vars",
    ".dockercfg",
    ".env",
    ".envrc",
    ".flaskenv",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".mylogin.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".Renviron",
    ".s3cfg",
    ".secrets",
    ".terraformrc",
    ".vault-token",
    ".vault_pass",
];
/// What follows one of these names an environment.
const OPENINGS: [&str; 3] = [".env.", ".envrc.", ".dev.vars."];
const KEY_EXTENSIONS: [&str; 7] = ["pem", "key", "pfx", "p12", "jks", "keystore", "tfstate"];
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

// The rest count for files alone, since a package of source code may have such a name.
const FILES: [&str; 5] =
    ["_netrc", "application_default_credentials.json", "credentials", "kubeconfig", "pgpass.conf"];
const FILE_EXTENSIONS: [&str; 5] = ["env", "kdbx", "keytab", "kubeconfig", "ppk"];
/// With a data file's extension, as in `secrets.yaml` and `prod.secrets.json`.
const SUBJECTS: [&str; 4] = ["secrets", "credentials", "client_secret", "kubeconfig"];
const DATA_EXTENSIONS: [&str; 7] = ["csv", "ini", "json", "properties", "toml", "yaml", "yml"];
/// After `env.`, where any other extension may be that of source code.
const ENVIRONMENTS: [&str; 12] = [
    "ci",
    "dev",
    "development",
    "docker",
    "list",
    "local",
    "prod",
    "production",
    "qa",
    "stage",
    "staging",
    "test",
];
/// A copy has one of these, or a number, after the name of the original.
const COPY_EXTENSIONS: [&str; 7] = ["backup", "bak", "local", "old", "orig", "save", "swp"];

pub fn is_secret(path: &Path, is_directory: bool) -> bool {
    let name = names::of(path);
    let mut originals = iter::successors(Some(name), |name| original(name));
    if is_directory {
        return is_always_secret(name.strip_suffix(b"~").unwrap_or(name))
            || originals.any(|name| is_any(name, &DIRECTORIES));
    }
    originals
        .any(|name| is_always_secret(name) || is_secret_file(name) || is_docker_login(path, name))
}

/// Whether `path`, or a directory on the way to it from `root`, has a secret's name.
pub fn is_secret_path(root: &Path, path: &Path) -> bool {
    let mut way = path.ancestors().take_while(|step| !root.starts_with(step));
    way.any(|step| is_secret(step, step != path)) || is_in_secret_directory(path)
}

pub fn is_in_secret_directory(path: &Path) -> bool {
    path.iter().any(|name| is_any(name.as_encoded_bytes(), &DIRECTORIES))
}

fn is_always_secret(name: &[u8]) -> bool {
    let (stem, extension) = split_extension(name);
    if is_any(extension, &KEY_EXTENSIONS) {
        true
    } else if name.starts_with(b".") {
        is_any(name, &DOT_FILES) || is_any(name, &DIRECTORIES) || starts_with_any(name, &OPENINGS)
    } else {
        is_any(if is_any(extension, &["pub"]) { stem } else { name }, &SSH_KEYS)
    }
}

fn is_secret_file(name: &[u8]) -> bool {
    let (stem, extension) = split_extension(name);
    let is_data = is_any(extension, &DATA_EXTENSIONS);
    let is_subject = |piece| is_any(without_remark(piece), &SUBJECTS);
    if is_data && stem.split(|&byte| byte == b'.').any(is_subject) {
        return true;
    }
    // `.env-loader.js` and `id_rsa_test.go` are source code.
    let is_bare = stem.is_empty() || extension.is_empty();
    is_any(name, &FILES)
        || is_any(extension, &FILE_EXTENSIONS)
        || (is_any(without_remark(stem), &["env"]) && is_any(extension, &ENVIRONMENTS))
        || (is_bare && starts_with_any(name, &SSH_KEYS))
        || ((is_bare || is_data) && starts_with_any(name, &[".env-", ".env_", "client_secret_"]))
}

fn is_docker_login(path: &Path, name: &[u8]) -> bool {
    is_any(name, &["config.json"])
        && path.parent().is_some_and(|parent| is_any(names::of(parent), &[".docker"]))
}

/// The name of what `name` is a copy of, if an editor, a file manager or a person made it one.
fn original(name: &[u8]) -> Option<&[u8]> {
    if let [b'#', inner @ .., b'#'] | [inner @ .., b'~'] = name {
        return Some(inner);
    }
    let (stem, extension) = split_extension(name);
    let last_piece = if extension.is_empty() { name } else { extension };
    let remark = last_piece.len() - without_remark(last_piece).len();
    let is_number = !extension.is_empty() && extension.iter().all(u8::is_ascii_digit);
    if let Some(copied) = name.strip_prefix(b"Copy of ") {
        Some(copied)
    } else if remark > 0 {
        Some(&name[..name.len() - remark])
    } else if is_number || is_any(extension, &COPY_EXTENSIONS) {
        Some(stem)
    } else {
        None
    }
}

/// A `piece` of a name less the ` copy`, ` - Kopie` or `(1)` that tells it from its original.
fn without_remark(piece: &[u8]) -> &[u8] {
    piece.split(|byte| matches!(byte, b' ' | b'(')).next().unwrap_or(piece)
}

/// What stands before the last dot and what after it.
fn split_extension(name: &[u8]) -> (&[u8], &[u8]) {
    match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot) => (&name[..dot], &name[dot + 1..]),
        None => (name, b""),
    }
}

fn starts_with_any(name: &[u8], openings: &[&str]) -> bool {
    let starts = |opening: &&str| name.get(..opening.len()).is_some_and(|o| is_any(o, &[opening]));
    openings.iter().any(starts)
}

fn is_any(name: &[u8], list: &[&str]) -> bool {
    list.iter().any(|listed| name.eq_ignore_ascii_case(listed.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::paths::native;

    #[test]
    fn secrets_and_their_kin_in_any_letter_case() {
        let names = ".env .ENV.local ID_RSA id_ed25519.pub a.PEM .key x.tfstate .aws prod.env \
            .envrc .envrc.private .env-prod .env_test.local .env~ .npmrc.bak app.env.local \
            terraform.tfstate.backup terraform.tfstate.1700000000.backup _netrc .kube kubeconfig \
            dev.kubeconfig .docker/config.json credentials.json Secrets.yaml prod.secrets.toml \
            secrets.prod.yml .vault-token .dev.vars .dev.vars.staging .my.cnf a.ppk id_rsa_work \
            id_ed25519_sk id_rsa.old tls.key.orig client_secret_123.apps.json";
        for name in names.split(' ') {
            assert!(is_secret(&native(name), false), "{name}");
        }
    }

    #[test]
    fn a_copy_of_a_secret_is_one() {
        let names = ".env copy|.env copy 2|.env (1)|.env(1).bak|#.env#|#secrets.yml#|id_rsa copy|\
            .npmrc - Kopie|credentials (1).json|Copy of secrets.yaml|a.pem copy|.flaskenv|\
            env.production|env.local|env.staging.local|env copy.prod";
        for name in names.split('|') {
            assert!(is_secret(&native(name), false), "{name}");
        }
        for name in ["env copy.ts", "#env.ts#", "env.production.ts", "id_rsa howto.md", "#", " "] {
            assert!(!is_secret(&native(name), false), "{name}");
        }
        assert!(is_secret(Path::new(".aws copy"), true));
    }

    #[test]
    fn source_code_is_no_secret() {
        let names = "env.ts keys.md monkey id_rsa.rs id_rsa_test.go a.pub pem secrets.rs env \
            credentials.py config.json docker/config.json environment.yml vite.env.d.ts \
            .env-loader.js check-secrets.yml kubeconfig.go prod.tfvars ls.1 .bak ";
        for name in names.split(' ') {
            assert!(!is_secret(&native(name), false), "{name}");
        }
        for package in ["credentials", "kubeconfig", "org.example.env"] {
            assert!(!is_secret_path(&native("/p"), &native("/p").join(package).join("a.go")));
        }
    }
}
