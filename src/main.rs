//! The `refinject` command. The library does the work; its module doc is the architecture page.

use std::process::ExitCode;

fn main() -> ExitCode {
    refinject::run()
}
