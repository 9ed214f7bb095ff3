//! Writing to stdout and stderr, either of which may be closed or a terminal.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};

use crate::base::platform;
use crate::cli::exit::Fatal;

/// Small blocks are gathered into one write. A larger one goes out without being copied.
const BUFFER_BYTES: usize = 16 << 10;

/// Whether the reader took everything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Complete,
    /// As `head` does once it has enough. That is no error.
    ReaderLeft,
}

pub fn to_stdout(pieces: &[Cow<'_, str>]) -> Result<Delivery, Fatal> {
    let (stdout, is_terminal) =
        (platform::stdout().map_err(Fatal::Stdout)?, io::stdout().is_terminal());
    let mut stdout = BufWriter::with_capacity(BUFFER_BYTES, stdout);
    let written = pieces.iter().try_for_each(|piece| match is_terminal {
        true => stdout.write_all(harmless(piece).as_bytes()),
        false => stdout.write_all(piece.as_bytes()),
    });
    // On a screen, the ledger would otherwise run on from the prompt's last line.
    let is_unended =
        pieces.iter().rfind(|piece| !piece.is_empty()).is_some_and(|last| !last.ends_with('\n'));
    let ending: &[u8] = if is_terminal && is_unended { b"\n" } else { b"" };
    match written.and_then(|()| stdout.write_all(ending)).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(Delivery::Complete),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Delivery::ReaderLeft),
        Err(error) => Err(Fatal::Stdout(error)),
    }
}

/// A closed stderr changes nothing, so errors are ignored.
pub fn to_stderr(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut stderr = BufWriter::new(io::stderr().lock());
    let _ = write(&mut stderr).and_then(|()| stderr.flush());
}

/// `text` with a picture in place of each control character that a terminal would obey. A pipe
/// or a file gets the characters themselves.
fn harmless(text: &str) -> String {
    const PICTURES: u32 = 0x2400;
    let shown = |(at, c): (usize, char)| match c {
        '\n' | '\t' => c,
        '\r' if text[at..].starts_with("\r\n") => c,
        ..' ' => char::from_u32(PICTURES + c as u32).unwrap_or('\u{FFFD}'),
        _ if c.is_control() => '\u{FFFD}',
        _ => c,
    };
    text.char_indices().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_sees_pictures_of_control_characters() {
        assert_eq!(harmless("a\x1b[2J\t\u{9b}\rb\r\n"), "a␛[2J\t\u{FFFD}␍b\r\n");
    }
}
