//! A program is the instructions of a page or a form, less all that has no bearing on its text.
//!
//! The interpreter reads colours, patterns and pictures by recursion, as deep and as often as a
//! file tells it to, and running out of stack cannot be caught. So it is never shown them. That
//! also spares it most of the work on a page of plots.

use std::collections::BTreeSet;

use hayro_interpret::hayro_syntax::object::Object;
use hayro_interpret::hayro_syntax::reader::{Reader, ReaderExt};
use memchr::memmem;

use super::rules::RuleFinder;

/// The instructions that replace `Do`. They have the interpreter report the operand and the
/// coordinates in force, and leave the drawing to us.
/// No other path is filled in a program: its rules are stroked, and the rest are dropped.
const REPORT_CALL: &[u8] = b"BMC 0 0 1 1 re f EMC";
/// A string takes about a hundred times its length in memory while it is drawn.
const MAX_OPERAND_BYTES: usize = 256 << 10;
/// No real page has as many instructions that bear on text.
const MAX_PROGRAM_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Program {
    pub instructions: Vec<u8>,
    /// The names of the fonts that the program selects, as they are written after the slash.
    pub fonts: BTreeSet<Vec<u8>>,
    /// Whether the program shows text, or calls what may.
    pub may_show_text: bool,
    pub has_picture: bool,
    /// Letters that were turned into outlines are curves.
    pub has_curves: bool,
    /// Whether some of the program was lost.
    pub is_damaged: bool,
}

impl Program {
    pub fn new(source: &[u8]) -> Self {
        let mut program = Self::default();
        let (mut reader, mut rules) = (Reader::new(source), RuleFinder::default());
        // Operands are copied as they come, and taken back if their operator is not wanted.
        let mut kept = 0;
        while let Some(token) = next_token(&mut reader) {
            match token {
                Token::Operand(operand) if program.instructions.len() <= MAX_PROGRAM_BYTES => {
                    program.push(operand);
                }
                Token::Operator(operator) => {
                    let strokes = rules.read(operator, &program.instructions[kept..]);
                    program.add_operator(operator, kept);
                    program.instructions.extend(strokes.bytes());
                    kept = program.instructions.len();
                }
                Token::Operand(_) | Token::Broken => {
                    program.is_damaged = true;
                    break;
                }
            }
        }
        program.instructions.truncate(kept);
        program
    }

    fn add_operator(&mut self, operator: &[u8], operands_start: usize) {
        match operator {
            b"q" | b"Q" | b"cm" | b"BMC" | b"BDC" | b"EMC" | b"BT" | b"ET" | b"Tc" | b"Tw"
            | b"Tz" | b"TL" | b"Ts" | b"Td" | b"TD" | b"Tm" | b"T*" => self.push(operator),
            b"Tf" => {
                let operands = self.instructions[operands_start..].split(|&byte| byte == b' ');
                let names = operands.filter_map(|operand| operand.strip_prefix(b"/"));
                self.fonts.extend(names.map(<[u8]>::to_vec));
                self.push(operator);
            }
            b"Tj" | b"TJ" | b"'" | b"\"" => {
                self.may_show_text = true;
                self.push(operator);
            }
            b"Do" => {
                self.may_show_text = true;
                self.push(REPORT_CALL);
            }
            _ => {
                self.has_picture |= operator == b"ID";
                self.has_curves |= operator == b"c";
                self.instructions.truncate(operands_start);
            }
        }
    }

    fn push(&mut self, token: &[u8]) {
        self.instructions.extend_from_slice(token);
        self.instructions.push(b' ');
    }
}

enum Token<'a> {
    Operand(&'a [u8]),
    Operator(&'a [u8]),
    /// A string, a list or a picture that does not end, or not soon enough.
    Broken,
}

fn next_token<'a>(reader: &mut Reader<'a>) -> Option<Token<'a>> {
    reader.skip_white_spaces_and_comments();
    let (start, first) = (reader.offset(), reader.peek_byte()?);
    if matches!(first, b'(' | b'[' | b'<') {
        return Some(match reader.skip::<Object>(true) {
            Some(operand) if operand.len() <= MAX_OPERAND_BYTES => Token::Operand(operand),
            _ => Token::Broken,
        });
    }
    reader.forward();
    reader.forward_while(if is_numeric(first) { is_numeric } else { is_regular });
    let token = reader.range(start..reader.offset())?;
    if is_numeric(first) || first == b'/' {
        Some(Token::Operand(token))
    } else if token == b"ID" && skip_inline_picture(reader).is_none() {
        Some(Token::Broken)
    } else {
        Some(Token::Operator(token))
    }
}

fn is_numeric(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-')
}

fn is_regular(byte: u8) -> bool {
    !byte.is_ascii_whitespace()
        && !matches!(byte, 0 | b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%')
}

/// An inline picture's data has no stated length. It ends at the first `EI` that text follows.
fn skip_inline_picture(reader: &mut Reader) -> Option<()> {
    let rest = reader.tail()?;
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let end = memmem::find_iter(rest, b"EI").map(|start| start + "EI".len()).find(|&end| {
        // Data in ASCII85 is text throughout, and may have a line that ends in these letters.
        let before = rest[..end - "EI".len()].last();
        before.is_none_or(|&byte| !byte.is_ascii_graphic() || byte == b'>')
            && rest.get(end).is_none_or(u8::is_ascii_whitespace)
            && rest[end..].iter().take(8).all(is_text)
    });
    reader.skip_bytes(end?)
}
