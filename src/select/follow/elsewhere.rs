//! A path from elsewhere is one that another machine, a container or an installed library gives.
//! It means the project's file with which it shares the longest ending, in whole segments.

/// Files by their paths from the root, sorted so that those with one ending stand together.
pub struct Endings<T>(Vec<(String, T)>);

/// The files that share the longest ending with a path. More than one is a tie.
pub struct Rivals<'a, T> {
    pub files: &'a [(String, T)],
    /// Whether the ending is all of the first file's path.
    pub is_first_whole: bool,
}

impl<T> Endings<T> {
    pub fn new(files: impl Iterator<Item = (impl AsRef<str>, T)>) -> Self {
        let key = |path: &str| String::from_iter(path.rsplit('/').flat_map(|it| [it, "/"]));
        let mut files = Vec::from_iter(files.map(|(path, file)| (key(path.as_ref()), file)));
        files.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Self(files)
    }

    /// The ending is two segments or more, or all of `path`, or, if that is absolute, all of the file's.
    pub fn longest(&self, path: &str) -> Rivals<'_, T> {
        let segments = Vec::from_iter(path.split('/').filter(|it| !matches!(*it, "" | ".")));
        let (mut files, mut key, mut shared) = (&self.0[..], String::new(), 0);
        let mut is_first_whole = false;
        for segment in segments.iter().rev() {
            key.extend([segment, "/"]);
            let from = &files[files.partition_point(|(own, _)| *own < key)..];
            let alike = &from[..from.partition_point(|(own, _)| own.starts_with(&key))];
            let Some((first, _)) = alike.first() else { break };
            (files, shared, is_first_whole) = (alike, shared + 1, *first == key);
        }
        // Every library has a `core/exceptions.py`, so all that follows its directory must match.
        let library = (1..segments.len()).rfind(|&end| is_library(&segments[..end]));
        if shared == 0 || library.is_some_and(|end| shared < segments.len() - end) {
            files = &[];
        } else if shared == 1 && segments.len() > 1 {
            files = &files[..usize::from(is_first_whole && is_absolute(path))];
        }
        Rivals { files, is_first_whole }
    }
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'~', b'/', ..] | [_, b':', b'/', ..])
}

/// Whether libraries are installed in the directory that has these segments.
pub fn is_library(directory: &[&str]) -> bool {
    match directory {
        [.., "site-packages" | "dist-packages" | "node_modules" | "gems" | "vendor"]
        | [.., ".cargo" | "rustc" | "rustlib"]
        | [.., "cargo", "registry"]
        | [.., "pkg", "mod"]
        | [.., "lib", "ruby"]
        | [.., "usr", "lib" | "lib64" | "include"]
        | [.., "usr", "local", "lib" | "include"] => true,
        [.., "lib" | "lib64", name] if is_release_of("python", name) => true,
        [above @ .., "Lib"] => above.iter().any(|name| is_release_of("python", name)),
        // Go's own, but not the workspace `/go/src` or `~/go/src`, which holds projects.
        ["go", "src"] | ["home" | "Users", _, "go", "src"] | ["root", "go", "src"] => false,
        [.., name, "src"] => is_release_of("go", name) || is_go_with_version(directory),
        _ => false,
    }
}

/// Homebrew and GitHub's runners keep Go in `go/1.22.0/libexec` and `go/1.22.0/x64`.
fn is_go_with_version(directory: &[&str]) -> bool {
    matches!(directory, [.., "go", version, _, "src"] if version.starts_with(char::is_numeric))
}

/// Whether `name` is that of `language`, alone or with a version: `Go`, `go-1.22`, `python3.12`.
fn is_release_of(language: &str, name: &str) -> bool {
    let end = name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len());
    name[..end].trim_end_matches('-').eq_ignore_ascii_case(language)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_ending_wins() {
        let own = "app.py core/errors.py src/lib.rs backend/app/orders.py src/shop/cart.py \
            src/index.ts packages/a/src/index.ts packages/b/src/index.ts packages/ui/index.js \
            vendor/acme/Rate.php http/server.go";
        let endings = Endings::new(own.split(' ').map(|path| (path, path)));
        for (path, expected) in [
            ("/home/ci/shop/packages/a/src/index.ts", "packages/a/src/index.ts"),
            ("index.ts", "src/index.ts packages/a/src/index.ts packages/b/src/index.ts"),
            ("/app/app/orders.py", "backend/app/orders.py"),
            ("../../app//orders.py", "backend/app/orders.py"),
            ("/app/myapp/orders.py", ""),
            ("orders.py", "backend/app/orders.py"),
            ("/builds/acme/app.py", "app.py"),
            ("D:/a/app.py", "app.py"),
            ("flask/app.py", ""),
            ("/app/myapp.py", ""),
            ("/v/lib/python3.12/site-packages/shop/cart.py", "src/shop/cart.py"),
            ("/app/node_modules/a/node_modules/ui/index.js", "packages/ui/index.js"),
            ("/build/vendor/acme/Rate.php", "vendor/acme/Rate.php"),
            ("/go/src/shop/http/server.go", "http/server.go"),
            ("C:/v/Lib/site-packages/django/core/errors.py", ""),
            ("C:/Python312/Lib/wsgiref/app.py", ""),
            ("/usr/lib/python3.12/cart.py", ""),
            ("/usr/local/cargo/registry/src/index/serde-1/src/lib.rs", ""),
            ("/usr/local/go/src/net/http/server.go", ""),
            ("/opt/hostedtoolcache/go/1.22.0/x64/src/net/http/server.go", ""),
            ("", ""),
        ] {
            let found = Vec::from_iter(endings.longest(path).files.iter().map(|(_, it)| *it));
            assert_eq!(found.join(" "), expected, "{path}");
        }
    }
}
