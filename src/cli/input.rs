//! The input is the prompt and, when the prompt is an argument, the material piped to stdin.

use std::io::{self, IsTerminal, Read, Write};

use encoding_rs::UTF_8;

use crate::base::decode::{self, Decoded};
use crate::base::limits;
use crate::base::platform;
use crate::cli::exit::Fatal;
use crate::cli::settings::Settings;
use crate::formats::convert;
use crate::model::warning::{Warning, WarningKind};
use crate::select::Piped;
use crate::tool_output::diff;

pub struct Input {
    pub prompt: String,
    pub piped: Piped,
    /// About the prompt.
    pub warnings: Vec<Warning>,
}

pub fn read(settings: &Settings) -> Result<Input, Fatal> {
    let (prompt, piped) = match &settings.prompt {
        Some(prompt) => (decode::decode(prompt.as_encoded_bytes(), UTF_8), read_piped(settings)?),
        None => (read_prompt(settings)?, Piped::Nothing),
    };
    let mut warnings = Vec::new();
    if prompt.loss.is_some() || prompt.text.contains('\0') {
        warnings.push(Warning::new("prompt", WarningKind::MisreadPrompt));
    }
    Ok(Input { prompt: prompt.text, piped, warnings })
}

fn read_prompt(settings: &Settings) -> Result<Decoded, Fatal> {
    if io::stdin().is_terminal() && settings.talks_to_people() {
        let end = platform::END_OF_INPUT;
        let _ = writeln!(io::stderr(), "Type the prompt, then press {end} on a line of its own.");
    }
    let mut bytes = Vec::new();
    if !read_stdin(&mut bytes, limits::PROMPT_BYTES as u64)? {
        return Err(Fatal::PromptTooLong);
    }
    Ok(decode::decode_owned(bytes, UTF_8))
}

fn read_piped(settings: &Settings) -> Result<Piped, Fatal> {
    if io::stdin().is_terminal() {
        return Ok(Piped::Nothing);
    }
    let cap = settings.load.file_cap;
    let mut bytes = Vec::new();
    let is_within_cap = read_stdin(&mut bytes, cap.bytes)?;
    if settings.select.converts
        && (convert::may_be_convertible(&bytes) || convert::may_be_notebook(&bytes))
    {
        // The cap is on the text, which may be much smaller.
        read_stdin(&mut bytes, convert::MAX_BYTES)?;
        match convert::convert(&bytes, true).transpose() {
            Some(Ok(converted)) if converted.text.len() as u64 > cap.bytes => {
                return Err(Fatal::PipedTooLarge(cap));
            }
            Some(converted) => {
                return converted.map(Piped::Converted).map_err(Fatal::PipedDocument);
            }
            None => {}
        }
    }
    if !is_within_cap && !is_mostly_pictures(&mut bytes, settings)? {
        return Err(Fatal::PipedTooLarge(cap));
    }
    let piped = decode::text(bytes, settings.load.encoding).map_err(|_| Fatal::PipedBinary)?;
    Ok(match piped.text.is_empty() {
        false => Piped::Text(piped.into()),
        true if platform::is_stdin_a_pipe() => Piped::Empty,
        true => Piped::Nothing,
    })
}

/// Whether stdin, of which `bytes` are the start, is within the cap once a diff loses its pictures.
fn is_mostly_pictures(bytes: &mut Vec<u8>, settings: &Settings) -> Result<bool, Fatal> {
    let size =
        |bytes: &[u8]| diff::without_pictures(&String::from_utf8_lossy(bytes)).0.len() as u64;
    let cap = settings.load.file_cap.bytes;
    Ok(settings.select.withholds_pictures
        && size(bytes) <= cap
        && read_stdin(bytes, convert::MAX_BYTES)?
        && size(bytes) <= cap)
}

/// Adds the rest of stdin to `bytes`. It gives up, with `false`, as soon as they pass `limit`.
fn read_stdin(bytes: &mut Vec<u8>, limit: u64) -> Result<bool, Fatal> {
    // The buffer grows by hand: doubling past the limit could break a memory cap that the limit
    // itself fits in, and turn a clear refusal into "out of memory".
    while bytes.len() as u64 <= limit {
        let step =
            (bytes.len() as u64).max(4096).min((limit - bytes.len() as u64).saturating_add(1));
        bytes.try_reserve_exact(step as usize).map_err(|full| Fatal::Stdin(full.into()))?;
        let read = io::stdin().take(step).read_to_end(bytes).map_err(Fatal::Stdin)?;
        if (read as u64) < step {
            return Ok(true);
        }
    }
    Ok(false)
}
