//! A path from elsewhere is one that another machine, a container or an installed library gives.
//! It may or may not be that of a copy of one of the project's files.

/// Where images usually put the project.
const CONTAINER_DIRECTORIES: [&str; 5] = ["/app", "/src", "/code", "/workspace", "/usr/src/app"];
/// Where packages are installed, the project itself perhaps among them.
const PACKAGE_DIRECTORIES: [&str; 8] = [
    "/site-packages/",
    "/dist-packages/",
    "/node_modules/",
    "/.cargo/",
    "/cargo/registry/",
    "/pkg/mod/",
    "/gems/",
    "/vendor/",
];
/// What the paths of standard libraries hold.
const STANDARD_LIBRARIES: [&str; 9] = [
    "/lib/python2",
    "/lib/python3",
    "/lib64/python3",
    "/lib/ruby/",
    "/rustc/",
    "/rustlib/",
    "/usr/include/",
    "/usr/local/go/",
    "/usr/lib/go",
];

/// Whether `path` may be that of a copy of the project's file `own`, which starts at the root.
pub fn is_copy_of(path: &str, own: &str) -> bool {
    let rooted = format!("/{path}");
    let packaged = PACKAGE_DIRECTORIES.iter().filter_map(|it| Some(rooted.rsplit_once(it)?.1));
    // Every library has a `core/exceptions.py`, so the package's name must match as well.
    if let Some(in_package) = packaged.min_by_key(|rest| rest.len()) {
        return ends_with_segments(own, in_package);
    }
    if STANDARD_LIBRARIES.iter().any(|library| path.contains(library)) {
        return false;
    }
    if own.contains('/') {
        return ends_with_segments(path, own);
    }
    let directory = path.strip_suffix(own).and_then(|rest| rest.strip_suffix('/'));
    directory.is_some_and(|directory| CONTAINER_DIRECTORIES.contains(&directory))
}

pub fn ends_with_segments(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkout_a_container_and_an_installed_copy_are_the_project() {
        for (path, own) in [
            ("/home/ci/builds/shop/core/errors.py", "core/errors.py"),
            ("/app/app.py", "app.py"),
            ("/usr/src/app/index.js", "index.js"),
            ("/venv/lib/python3.12/site-packages/shop/cart.py", "src/shop/cart.py"),
            ("/app/node_modules/a/node_modules/ui/index.js", "packages/ui/index.js"),
            ("/build/vendor/acme/tax/Rate.php", "vendor/acme/tax/Rate.php"),
        ] {
            assert!(is_copy_of(path, own), "{path}");
        }
    }

    #[test]
    fn a_library_s_file_of_the_same_name_is_not() {
        for (path, own) in [
            ("/venv/lib/python3.12/site-packages/django/core/errors.py", "core/errors.py"),
            ("C:/venv/Lib/site-packages/django/core/errors.py", "core/errors.py"),
            ("node_modules/express/router/index.js", "router/index.js"),
            ("/usr/lib/python3.12/http/client.py", "http/client.py"),
            ("/usr/local/go/src/net/http/server.go", "http/server.go"),
            ("/usr/local/cargo/registry/src/index/serde-1/src/lib.rs", "src/lib.rs"),
            ("/opt/flask/app.py", "app.py"),
            ("/app/myapp.py", "app.py"),
        ] {
            assert!(!is_copy_of(path, own), "{path}");
        }
    }
}
