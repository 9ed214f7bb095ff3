//! The parts of a path that is written with slashes.

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    split_extension(file_name(path)).0
}

/// What follows the last dot of the file's name, as written. It is empty for `Makefile` and `.env`.
pub fn extension(path: &str) -> &str {
    split_extension(file_name(path)).1
}

pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

/// A path as other code spells it: without its extension, or its folder if it stands for that.
pub fn module_path(path: &str) -> &str {
    let name = file_name(path);
    let stem = split_extension(name).0;
    let folder = &path[..path.len() - name.len()];
    match folder.strip_suffix('/') {
        Some(folder) if matches!(stem, "__init__" | "mod" | "index" | "lib") => {
            folder.strip_suffix("/src").unwrap_or(folder)
        }
        _ => &path[..folder.len() + stem.len()],
    }
}

/// How many segments two paths start with in common.
pub fn shared_folders(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
