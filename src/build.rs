//! Link settings that shorten start-up, which is most of an ordinary run. They apply only to a
//! native glibc build. `tests/bench/README.md` has what they gain.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let (target, flags) = (variable("TARGET"), variable("CARGO_ENCODED_RUSTFLAGS"));
    let is_chosen = flags.contains("relocation-model") || flags.contains("crt-static");
    if is_chosen || !target.ends_with("-linux-gnu") || target != variable("HOST") {
        return;
    }
    // At a fixed address, the loader need not patch the tables of HTML entities and TLS, which a
    // prompt without URLs never reads. The price is that only the libraries, heap and stack get
    // random addresses. `RUSTFLAGS='-C relocation-model=pic'` chooses the other way.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    if has_static_unwinder() {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}

/// Linking the unwinder in leaves one shared library fewer to load.
fn has_static_unwinder() -> bool {
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output();
    found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
