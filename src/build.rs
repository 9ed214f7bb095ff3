//! Chooses the link arguments: for a shorter start-up on Linux, and for the stack on Windows.

#![allow(clippy::print_stdout)]

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

/// What Unix gives the main thread. Windows gives it 1 MiB, less than any other thread has.
const STACK_BYTES: u32 = 8 << 20;

/// Together these spare 0.14 ms of the 3.3 that a run on one file takes.
const QUICK_START: [&str; 2] = [
    // The loader reads 20 KB of relocations rather than 1.5 MB. This needs glibc 2.36.
    "-Wl,-z,pack-relative-relocs",
    // With the unwinder linked in, libgcc_s need not be loaded.
    "-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive",
];

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("-windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("-windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
    // A linker of the user's choice, such as Zig's for a wheel, may build for an older system.
    let is_for_this_system = env::var("HOST").is_ok_and(|host| host == target)
        && env::var_os("RUSTC_LINKER").is_none()
        && target.ends_with("-linux-gnu");
    for argument in QUICK_START {
        if is_for_this_system && links_and_runs(argument).unwrap_or(false) {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// Whether an empty program that is linked with `argument` starts on this system.
fn links_and_runs(argument: &str) -> Result<bool, Box<dyn Error>> {
    let program = Path::new(&env::var("OUT_DIR")?).join("probe");
    let source = program.with_extension("rs");
    std::fs::write(&source, "fn main() {}")?;
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(flags.split_terminator('\x1f')).arg(format!("-Clink-arg={argument}"));
    let is_linked = rustc.arg(source).arg("-o").arg(&program).output()?.status.success();
    Ok(is_linked && Command::new(program).output()?.status.success())
}
