//! The account of a run that read nothing, because some references leave the project.

use std::io::{self, Write};

use super::{LedgerFormat, LedgerOptions, json};
use crate::access::jail::Jail;
use crate::base::label::Label;
use crate::base::wording::Count;
use crate::model::warning::Warning;
use crate::select::Rejections;

pub fn write(
    rejections: &Rejections,
    warnings: &[Warning],
    jail: &Jail,
    options: LedgerOptions,
    stderr: &mut dyn Write,
) -> io::Result<()> {
    let Rejections { targets, checked_every_at } = rejections;
    if options.format == LedgerFormat::Json {
        return json::write_rejection(targets, warnings, jail, options.budget, stderr);
    }
    let Some((first, others)) = targets.split_first() else { return Ok(()) };
    let first = Label::new(first);
    writeln!(
        stderr,
        "refinject: Refusing @file reference outside the project directory: \"@{first}\""
    )?;
    write!(stderr, "To allow its directory, pass --add-dir DIR")?;
    if first.as_str().starts_with('~') {
        write!(stderr, " and write the path without ~")?;
    }
    if *checked_every_at {
        writeln!(stderr, ". If it is prose, pipe it in as material: this format checks even \\@.")?;
    } else {
        writeln!(stderr, ". If it is prose, write \\@ for @, or pass --outside=skip.")?;
    }
    if !others.is_empty() {
        let others = Count(others.len() as u64, "other reference");
        writeln!(stderr, "Also refused: {others}, which --ledger=json lists.")?;
    }
    Ok(())
}
