//! Damage may cost a part or the whole file, but never changes the text without a note.

use std::ops::Range;

use memchr::memmem;
use proptest::test_runner::TestRunner;

use super::*;
use crate::base::lines::Lines;

fn is_noted(converted: &Converted) -> bool {
    converted.gaps(Lines::ALL).iter().any(Gaps::are_damage)
}

/// Flips one bit within the ranges that `places` finds in a sample, 150 times.
fn assert_flips_are_noted(name: &str, places: fn(&[u8]) -> Vec<Range<usize>>) {
    let bytes = sample(name);
    let (whole, places) = (converted(&bytes), Vec::from_iter(places(&bytes).into_iter().flatten()));
    assert!(!is_noted(&whole));
    let result =
        TestRunner::new(crate::seeded(150)).run(&(any::<Index>(), 0..8_u8), |(place, bit)| {
            let mut flipped = bytes.clone();
            flipped[*place.get(&places)] ^= 1_u8 << bit;
            if let Ok(Some(read)) = convert(&flipped, false) {
                prop_assert!(read.text == whole.text || is_noted(&read), "{name}: {}", read.text);
            }
            Ok(())
        });
    result.unwrap();
}

fn streams(pdf: &[u8]) -> Vec<Range<usize>> {
    let starts = memmem::find_iter(pdf, b"\nstream\n").map(|start| start + b"\nstream\n".len());
    starts.map(|start| start..start + memmem::find(&pdf[start..], b"endstream").unwrap()).collect()
}

/// The data of the entries, and the directory that lists them.
fn everywhere(archive: &[u8]) -> Vec<Range<usize>> {
    Vec::from_iter(Some(0..archive.len()))
}

#[test]
fn flipped_bits_in_a_pdf() {
    assert_flips_are_noted("pdflatex.pdf", streams);
}

#[test]
fn flipped_bits_in_word() {
    assert_flips_are_noted("pandoc.docx", everywhere);
}

#[test]
fn flipped_bits_in_slides() {
    assert_flips_are_noted("pandoc.pptx", everywhere);
}

#[test]
fn flipped_bits_in_sheets() {
    assert_flips_are_noted("xlsxwriter.xlsx", everywhere);
}

#[test]
fn no_start_of_a_pdf_passes_for_the_whole() {
    let bytes = sample("reportlab.pdf");
    for tenths in 1..10 {
        let read = convert(&bytes[..bytes.len() * tenths / 10], false);
        assert!(read.ok().flatten().is_none_or(|read| is_noted(&read)), "{tenths}");
    }
}
