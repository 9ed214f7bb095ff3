//! `--generate`: the manual and the completion scripts.

mod manual;

use clap::CommandFactory;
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
        let shell = match self {
            Self::Man => return manual::page(),
            Self::Bash => Shell::Bash,
            Self::Zsh => Shell::Zsh,
            Self::Fish => Shell::Fish,
            Self::Powershell => Shell::PowerShell,
        };
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Flags::command(), env!("CARGO_PKG_NAME"), &mut script);
        String::from_utf8_lossy(&script).into_owned()
    }
}
