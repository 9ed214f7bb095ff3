//! `--generate`: the manual and the completion scripts.

mod manual;

use clap::{Arg, ArgAction, CommandFactory};
use clap_complete::Shell;

use crate::cli::flags::Flags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

impl Document {
    pub fn text(self) -> String {
        match self {
            Self::Man => manual::page(),
            Self::Bash => in_front(include_str!("references.sh"), &options(Shell::Bash)),
            Self::Zsh => {
                // With two colons, no option is offered after the prompt's first word.
                let options = options(Shell::Zsh).replacen("'*::prompt", "'*:prompt", 1);
                in_front(include_str!("references.zsh"), &options)
            }
            Self::Fish => options(Shell::Fish) + include_str!("references.fish"),
            Self::Powershell => options(Shell::PowerShell),
        }
    }
}

/// The script that completes options and their values.
fn options(shell: Shell) -> String {
    let mut script = Vec::new();
    // Otherwise the scripts would take the word after `-d` for its value, which needs a `=`.
    let mut command = Flags::command().mut_arg("diff", |diff| {
        let help = diff.get_help().cloned().unwrap_or_default();
        Arg::new("diff").short('d').long("diff").help(help).action(ArgAction::SetTrue)
    });
    clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// The shell calls `_refinject`. `references` takes that name over, and hands what is not a
/// reference to the function that had it.
fn in_front(references: &str, options: &str) -> String {
    options.replacen("_refinject() {", &format!("{references}\n_refinject_options() {{"), 1)
}
