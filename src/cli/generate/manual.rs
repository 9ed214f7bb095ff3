//! The manual page: `manual.roff`, with the options filled in from their definitions.
//!
//! That source is roff's macros around plain text. Backticks mark literals, and all escaping is
//! done here, so that a recipe reads, and runs, as it is written.

use clap::{Arg, CommandFactory};

use crate::cli::flags::Flags;

pub fn page() -> String {
    let source = include_str!("manual.roff")
        .replace("{version}", env!("CARGO_PKG_VERSION"))
        .replace("{options}\n", &options());
    let mut is_example = false;
    let roff = |line: &str| {
        is_example = (is_example || line == ".EX") && line != ".EE";
        match line {
            _ if line == ".EX" || line.starts_with(".TH") => format!("{line}\n"),
            _ if is_example => format!("\\&{}\n", escaped(line)),
            _ => format!("{}\n", with_literals(&escaped(line))),
        }
    };
    source.lines().map(roff).collect()
}

/// Left alone, roff would typeset hyphens and quotes into characters that no shell takes.
fn escaped(line: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\e".into(),
        '-' => "\\-".into(),
        '\'' => "\\(aq".into(),
        '~' => "\\(ti".into(),
        _ if c.is_ascii() => c.to_string(),
        _ => format!("\\[u{:04X}]", u32::from(c)),
    };
    line.chars().map(escape).collect()
}

fn with_literals(line: &str) -> String {
    let mut pieces = line.split('`');
    let first = pieces.next().unwrap_or_default().to_owned();
    let fonts = ["\\fB", "\\fR"].into_iter().cycle();
    fonts.zip(pieces).fold(first, |line, (font, piece)| line + font + piece)
}

fn options() -> String {
    let mut command = Flags::command();
    command.build();
    let mut headings: Vec<Option<&str>> = Vec::new();
    for heading in command.get_arguments().map(Arg::get_help_heading) {
        headings.extend((!headings.contains(&heading)).then_some(heading));
    }
    let group = |heading: Option<&str>| {
        let members = command.get_arguments().filter(|option| option.get_help_heading() == heading);
        format!(".SS {}\n{}", heading.unwrap_or("General"), members.map(option).collect::<String>())
    };
    headings.into_iter().map(group).collect()
}

fn option(option: &Arg) -> String {
    let short = option.get_short().map(|short| format!("`-{short}`, ")).unwrap_or_default();
    let long = option.get_long().map(|long| format!("`--{long}` ")).unwrap_or_default();
    let choices = option.get_possible_values();
    let value = match option.get_value_names() {
        _ if !option.get_action().takes_values() => String::new(),
        Some([name, ..]) if choices.is_empty() => name.to_string(),
        _ => choices
            .iter()
            .map(|choice| format!("`{}`", choice.get_name()))
            .collect::<Vec<_>>()
            .join("|"),
    };
    let help =
        option.get_long_help().or(option.get_help()).map(ToString::to_string).unwrap_or_default();
    let mut sentences: Vec<String> = help.split("\n\n").map(String::from).collect();
    for choice in &choices {
        let default =
            option.get_default_values().iter().any(|default| default == choice.get_name());
        let name = format!("`{}`{}", choice.get_name(), if default { " (default)" } else { "" });
        sentences.extend(choice.get_help().map(|help| format!(".br\n{name}: {help}")));
    }
    let text: String =
        sentences.iter().map(|sentence| format!("{}.\n", sentence.trim_end_matches('.'))).collect();
    format!(".TP\n{}\n{text}", format!("{short}{long}{value}").trim_end())
}
