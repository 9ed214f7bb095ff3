//! The built-in lists: names that a sweep skips whatever the ignore files say.

use std::path::{MAIN_SEPARATOR, Path};

const IGNORED: [&str; 2] = ["node_modules", "dist"];
/// Relative to the root.
const IGNORED_PATHS: [&str; 1] = ["docs/.vitepress/cache"];

const LOCK_FILES: [&str; 30] = [
    ".terraform.lock.hcl",
    "Cargo.lock",
    "Cartfile.resolved",
    "Gemfile.lock",
    "Gopkg.lock",
    "MODULE.bazel.lock",
    "Package.resolved",
    "Pipfile.lock",
    "Podfile.lock",
    "bun.lock",
    "bun.lockb",
    "composer.lock",
    "conan.lock",
    "deno.lock",
    "flake.lock",
    "go.sum",
    "go.work.sum",
    "gradle.lockfile",
    "mix.lock",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "packages.lock.json",
    "pdm.lock",
    "pixi.lock",
    "pnpm-lock.yaml",
    "poetry.lock",
    "pubspec.lock",
    "renv.lock",
    "uv.lock",
    "yarn.lock",
];

const SECRET_DOT_FILES: [&str; 7] =
    [".env", ".npmrc", ".netrc", ".git-credentials", ".pypirc", ".pgpass", ".htpasswd"];
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const SECRET_ENDINGS: [&str; 7] = [".pem", ".key", ".pfx", ".p12", ".jks", ".keystore", ".tfstate"];
const SECRET_DIRECTORIES: [&str; 3] = [".ssh", ".aws", ".gnupg"];

/// The last segment of a normalised path. `Path::file_name` is slow enough to show in a sweep.
pub fn of(path: &Path) -> &[u8] {
    let path = path.as_os_str().as_encoded_bytes();
    memchr::memrchr(MAIN_SEPARATOR as u8, path).map_or(path, |separator| &path[separator + 1..])
}

pub fn is_ignored(name: &[u8]) -> bool {
    is_git(name) || IGNORED.iter().any(|ignored| name == ignored.as_bytes())
}

pub fn is_ignored_path(below_root: &[u8]) -> bool {
    IGNORED_PATHS.iter().any(|ignored| below_root == ignored.as_bytes())
}

pub fn is_lock_file(name: &[u8]) -> bool {
    LOCK_FILES.iter().any(|lock| name == lock.as_bytes())
}

pub fn is_secret(name: &[u8]) -> bool {
    let starts = |start: &str| name.get(..start.len()).is_some_and(|head| is_any(head, &[start]));
    let stem = |ending: &str| {
        let (stem, tail) = name.split_at(name.len().checked_sub(ending.len())?);
        is_any(tail, &[ending]).then_some(stem)
    };
    is_any(name, &SECRET_DOT_FILES)
        || is_any(name, &SECRET_DIRECTORIES)
        || starts(".env.")
        || (starts("id_") && is_any(stem(".pub").unwrap_or(name), &SSH_KEYS))
        || SECRET_ENDINGS.iter().any(|ending| stem(ending).is_some())
}

/// Whether `path`, or a directory on the way to it from `root`, has a secret's name.
pub fn is_secret_path(root: &Path, path: &Path) -> bool {
    let mut way = path.ancestors().take_while(|step| !root.starts_with(step));
    way.any(|step| is_secret(of(step))) || is_in_secret_directory(path)
}

pub fn is_in_secret_directory(path: &Path) -> bool {
    path.iter().any(|name| is_any(name.as_encoded_bytes(), &SECRET_DIRECTORIES))
}

pub fn is_in_git(path: &Path) -> bool {
    path.iter().any(|name| is_git(name.as_encoded_bytes()))
}

fn is_git(name: &[u8]) -> bool {
    is_any(name, &[".git"])
}

fn is_any(name: &[u8], list: &[&str]) -> bool {
    list.iter().any(|listed| name.eq_ignore_ascii_case(listed.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_in_any_letter_case() {
        for name in
            [".env", ".ENV.local", "ID_RSA", "id_ed25519.pub", "a.PEM", ".key", "x.tfstate", ".aws"]
        {
            assert!(is_secret(name.as_bytes()), "{name}");
        }
        for name in ["env.ts", ".envrc", "keys.md", "monkey", "id_rsa.rs", "a.pub", "pem", ""] {
            assert!(!is_secret(name.as_bytes()), "{name}");
        }
    }
}
