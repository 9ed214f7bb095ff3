//! `--generate`: the manual and the completion scripts.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Flags;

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
            Self::Man => return manual(),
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

fn manual() -> String {
    let mut page = Vec::new();
    let _ = clap_mangen::Man::new(Flags::command()).render(&mut page);
    String::from_utf8_lossy(&page).into_owned()
}
