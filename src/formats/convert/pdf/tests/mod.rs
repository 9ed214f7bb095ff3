mod columns;
mod markup;

use proptest::prelude::*;

use super::*;
use crate::formats::convert::tests::{
    assert_well_formed, converted, deflate_bomb, mutated, mutations, refusal, text,
};

/// Every glyph of Courier is 0.6 em wide, so 6 points at size 10.
const COURIER: &str = "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>";
const DAMAGED: &str = "[damaged, and could not be read]\n";

/// A file while it is put together. It has no index, which readers have to put up with.
struct File {
    bytes: Vec<u8>,
    pages: String,
    count: usize,
}

impl File {
    fn new() -> Self {
        Self { bytes: b"%PDF-1.7\n".into(), pages: String::new(), count: 2 }
    }

    /// The reference that the object after `more` others will get.
    fn upcoming(&self, more: usize) -> String {
        format!("{} 0 R", self.count + 1 + more)
    }

    fn object(&mut self, body: &[u8]) -> String {
        self.count += 1;
        self.bytes
            .extend([format!("{} 0 obj\n", self.count).as_bytes(), body, b"\nendobj\n"].concat());
        format!("{} 0 R", self.count)
    }

    fn stream(&mut self, entries: &str, data: impl AsRef<[u8]>) -> String {
        let head = format!("<<{entries}/Length {}>>\nstream\n", data.as_ref().len());
        self.object(&[head.as_bytes(), data.as_ref(), b"\nendstream"].concat())
    }

    fn form(&mut self, entries: &str, program: &str) -> String {
        self.stream(&format!("/Subtype/Form/BBox[0 0 100 20]{entries}"), program)
    }

    fn page(&mut self, entries: &str, resources: &str) {
        let page = format!("<</Type/Page{entries}/Resources<</Font<</F{COURIER}>>{resources}>>>>");
        let page = self.object(page.as_bytes());
        self.pages += &format!("{page} ");
    }

    fn with_page(mut self, resources: &str, program: impl AsRef<[u8]>) -> Self {
        let contents = self.stream("", program);
        self.page(&format!("/Contents {contents}"), resources);
        self
    }

    fn finish(mut self) -> Vec<u8> {
        let pages = format!("2 0 obj\n<</Type/Pages/MediaBox[0 0 600 800]/Kids[{}]>>", self.pages);
        self.bytes.extend(pages.bytes());
        self.bytes.extend(b"\nendobj\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n");
        self.bytes.extend(b"trailer\n<</Root 1 0 R>>\n%%EOF\n");
        self.bytes
    }

    fn first_page(self) -> String {
        text(&self.finish()).strip_prefix("[page 1]\n").unwrap().into()
    }
}

fn at(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET ")
}

fn shown(program: impl AsRef<[u8]>) -> String {
    File::new().with_page("", program).first_page()
}

/// A file that runs `program` in a font with `entries`, where `%` stands for a stream of `data`.
fn with_font(entries: &str, stream_entries: &str, data: &[u8], program: &str) -> Vec<u8> {
    let mut file = File::new();
    let entries = entries.replace('%', &file.stream(stream_entries, data));
    let form = file.form(&format!("/Resources<</Font<</F<</Type/Font{entries}>>>>>>"), program);
    file.with_page(&format!("/XObject<</X {form}>>"), "/X Do").finish()
}

#[test]
fn gaps_make_spaces_and_columns() {
    let program = "BT /F 10 Tf 50 700 Td [(ker) -50 (ned) -300 (word) -3000 (12)] TJ ET";
    assert_eq!(shown(program), "kerned word  12\n");
}

#[test]
fn a_script_stays_on_its_line_and_a_wide_step_starts_a_block() {
    let program = [
        at(50, 700, "x"),
        "BT /F 7 Tf 56 704 Td (2) Tj ET ".into(),
        at(50, 688, "next"),
        at(50, 650, "apart"),
    ];
    assert_eq!(shown(program.concat()), "x^2\nnext\n\napart\n");
}

#[test]
fn columns_keep_their_order_and_a_footer_drawn_first_comes_last() {
    let left = at(50, 700, "left one") + &at(50, 688, "left two");
    let right = at(300, 700, "right one") + &at(300, 688, "right two");
    let program = at(50, 40, &"_".repeat(60)) + &left + &right;
    let expected = format!("left one\nleft two\n\nright one\nright two\n\n{}\n", "_".repeat(60));
    assert_eq!(shown(program), expected);
}

#[test]
fn only_the_typesetters_hyphens_go() {
    for (first, second, expected) in [
        ("a hy-", "phen here", "a hyphen\nhere\n"),
        ("well-known, well-", "known", "well-known, well-known\n"),
        ("non-", "English", "non-English\n"),
        ("3 -", "x", "3 -\nx\n"),
    ] {
        assert_eq!(shown(at(50, 700, first) + &at(50, 688, second)), expected);
    }
}

#[test]
fn the_dots_that_lead_to_a_page_number_are_shortened() {
    let dots = " .".repeat(20);
    assert_eq!(shown(at(50, 700, &format!("1.2 Kilns{dots} 14"))), "1.2 Kilns ... 14\n");
    for line in ["Kilns . . . 14", &format!("x{dots}"), &format!("{} 8", dots.trim())] {
        assert_eq!(shown(at(50, 700, line)), format!("{line}\n"));
    }
}

#[test]
fn text_counts_once_if_it_is_on_the_page() {
    assert_eq!(shown(at(50, 700, "bold").repeat(2) + &at(5000, 700, "outside")), "bold\n");
    for mode in 0..8 {
        assert_eq!(shown(format!("{mode} Tr {}", at(50, 700, "any"))), "any\n");
    }
}

#[test]
fn stated_text_replaces_what_is_drawn() {
    let program =
        format!("/Span<</ActualText<FEFF00E9>>>BDC {}EMC {}", at(50, 700, "xy"), at(62, 700, "t"));
    assert_eq!(shown(program), "ét\n");
}

#[test]
fn a_line_in_hebrew_is_turned_but_not_its_numbers() {
    assert_eq!(spelling::in_reading_order("12.5 גבא"), "אבג 12.5");
    assert_eq!(spelling::in_reading_order("the word גבא here"), "the word אבג here");
}

#[test]
fn japanese_needs_no_embedded_font() {
    let font = "/Subtype/Type0/BaseFont/M/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font\
        /Subtype/CIDFontType0/BaseFont/M/FontDescriptor<</FontName/M/Flags 4>>\
        /CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]";
    let bytes = with_font(font, "", b"", "BT /F 10 Tf 50 700 Td [<93FA> -300 <967B>] TJ ET");
    assert_eq!(text(&bytes), "[page 1]\n日本\n");
}

#[test]
fn forms_and_fields_are_read_where_they_stand() {
    let mut file = File::new();
    let heading = file.form("/Matrix[1 0 0 1 0 300]", &at(0, 0, "heading"));
    let value = file.form("", &at(0, 5, "value"));
    let field =
        |flags| format!("<</F {flags}/Rect[50 {}00 150 {0}20]/AP<</N {value}>>>>", 6 - flags);
    let contents = file.stream("", at(50, 500, "body") + "1 0 0 1 50 400 cm /A#20B Do");
    let entries = format!("/Contents {contents}/Annots[{}{}]", field(0), field(2));
    file.page(&entries, &format!("/XObject<</A#20B {heading}>>"));
    assert_eq!(file.first_page(), "heading\n\nvalue\n\nbody\n");
}

#[test]
fn an_inline_picture_leaves_a_mark() {
    let picture = b"BI /W 9 /H 1 ID (\xFF EI \xFE(EI\nEI ";
    assert_eq!(shown([picture, at(50, 700, "after").as_bytes()].concat()), "after\n[picture]\n");
    assert_eq!(shown("BI ID EI EI ".repeat(20_000) + &at(50, 700, "after")), "after\n[picture]\n");
}

#[test]
fn a_scan_has_no_text_and_a_scanned_page_says_so() {
    let scan = || {
        let mut file = File::new();
        let picture = file.stream("/Subtype/Image/Width 1/Height 1", "x");
        file.with_page(&format!("/XObject<</I {picture}>>"), "600 0 0 800 0 0 cm /I Do")
    };
    assert_eq!(refusal(&scan().finish()), ConvertError::NoText);
    let pages = scan().with_page("", "").with_page("", at(50, 700, "[page 4]")).first_page();
    let note = "[no text on this page, only a picture; it may be a scan]";
    assert_eq!(pages, format!("{note}\n\n[page 2]\n\n[page 3]\n\\[page 4]\n"));
}

#[test]
fn damage_costs_only_what_it_hides() {
    assert_eq!(shown(at(50, 700, "kept") + "BT (open"), format!("kept\n{DAMAGED}"));
    let mut file = File::new();
    file.page("/Contents 99 0 R", "");
    let pages = file.with_page("", at(50, 700, "kept")).first_page();
    assert_eq!(pages, format!("{DAMAGED}\n[page 2]\nkept\n"));
    assert!(matches!(refusal(&File::new().finish()), ConvertError::Damaged(_)));
}

#[test]
fn a_stream_needs_no_checksum_but_must_not_fail_one() {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    std::io::Write::write_all(&mut encoder, at(50, 700, "owes 98").as_bytes()).unwrap();
    let whole = encoder.finish().unwrap();
    let (checksum, mut flipped) = (whole.len() - 4, whole.clone());
    flipped[memchr::memmem::find(&whole, b"98").unwrap()] ^= 1;
    for (data, expected) in [
        (&whole[..checksum], "owes 98\n"),
        (&whole[2..checksum], "owes 98\n"),
        (&flipped[..], DAMAGED),
    ] {
        let mut file = File::new();
        let contents = file.stream("/Filter/FlateDecode", data);
        file.page(&format!("/Contents {contents}"), "");
        let pages = file.with_page("", at(50, 700, "kept")).first_page();
        assert_eq!(pages, format!("{expected}\n[page 2]\nkept\n"));
    }
}

#[test]
fn a_field_shows_its_appearance_and_inherits_its_value() {
    let mut file = File::new();
    let (drawn, parent) = (file.form("", &at(0, 5, "$1.50")), file.object(b"<</FT/Btn/V/b>>"));
    let fields = [
        format!("<</FT/Tx/V(1.5)/Rect[85 695 185 715]/AP<</N {drawn}>>>>"),
        "<</FT/Tx/Ff 8192/V(secret)/Rect[300 695 400 715]>>".into(),
        format!("<</Parent {parent}/AS/Off/Rect[35 648 45 658]>>"),
        format!("<</Parent {parent}/AS/b/Rect[65 648 75 658]>>"),
    ];
    let labels = at(50, 700, "Cost:") + &at(250, 700, "PIN:") + &at(50, 650, "a    b");
    let contents = file.stream("", labels);
    file.page(&format!("/Contents {contents}/Annots[{}]", fields.concat()), "");
    assert_eq!(file.first_page(), "Cost: $1.50  PIN:\n\n[ ] a [x] b\n");
}

#[test]
fn columns_that_are_made_of_spaces_keep_their_places() {
    let rows = ["Item    Out    In", "Rent    500", "Gift           70", "Fee     1      2"];
    let program = (0..).zip(rows).map(|(index, row)| at(50, 700 - 12 * index, row));
    let expected = "Item  Out  In\nRent  500\nGift       70\nFee   1    2\n";
    assert_eq!(shown(String::from_iter(program)), expected);
}

#[test]
fn a_panic_in_the_library_costs_one_page() {
    let mut file = File::new();
    // It divides by the width of a row.
    let empty_block = [3, 0];
    let contents =
        file.stream("/Filter/FlateDecode/DecodeParms<</Predictor 2/Columns 0>>", empty_block);
    file.page(&format!("/Contents {contents}"), "");
    let bytes = file.with_page("", at(50, 700, "kept")).finish();

    let (limits, pdf) = (Limits::new(&bytes).unwrap(), Pdf::new(bytes.clone()).unwrap());
    assert!(panics::contain(|| PageReader::new(limits).read(&pdf.pages()[0])).is_none());
    assert_eq!(text(&bytes), format!("[page 1]\n{DAMAGED}\n[page 2]\nkept\n"));
}

#[test]
fn a_stream_never_comes_from_another_file() {
    let mut file = File::new();
    let contents = file.stream(&format!("/F({})", file!()), "");
    file.page(&format!("/Contents {contents}"), "");
    assert_eq!(refusal(&file.finish()), ConvertError::Damaged("its pages cannot be read"));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    assert_eq!(shown(at(50, 700, "kept") + &"[".repeat(100_000)), format!("kept\n{DAMAGED}"));

    let mut file = File::new();
    let first = file.upcoming(0);
    for _ in 0..20_000 {
        file.object(format!("[/Indexed {} 0 <00>]", file.upcoming(1)).as_bytes());
    }
    let resources = format!("/ColorSpace<</C {first}>>");
    assert_eq!(
        file.with_page(&resources, "/C cs ".to_owned() + &at(50, 700, "kept")).first_page(),
        "kept\n"
    );
}

/// Has the length of each of `count` streams of objects kept in the next.
fn chained_lengths(count: usize) -> Vec<u8> {
    let mut file = File::new();
    for index in 100_000..100_000 + count {
        let head = format!("<</Type/ObjStm/N 1/First 9/Length {} 0 R>>", index + 1);
        file.object(format!("{head}\nstream\n{index} 0 11\nendstream").as_bytes());
    }
    let program = format!("<</Length 100000 0 R>>\nstream\n{}\nendstream", at(50, 700, "kept"));
    let contents = file.object(program.as_bytes());
    file.page(&format!("/Contents {contents}"), "");
    file.finish()
}

#[test]
fn the_longest_chain_that_is_let_through_fits_the_stack() {
    assert_eq!(text(&chained_lengths(limits::MAX_CHAINED_STREAMS)), "[page 1]\nkept\n");
    assert!(matches!(
        refusal(&chained_lengths(limits::MAX_CHAINED_STREAMS + 1)),
        ConvertError::Damaged(_)
    ));
}

#[test]
fn forms_that_call_themselves_come_to_an_end() {
    let calling = |program: &str| {
        let mut file = File::new();
        let form = file.form("", program);
        file.with_page(&format!("/XObject<</X {form}>>"), at(50, 700, "kept") + "/X Do").finish()
    };
    assert_eq!(text(&calling("/X Do")), "[page 1]\nkept\n");

    let twice = calling("/X Do /X Do");
    let (mut limits, pdf) = (Limits::new(&twice).unwrap(), Pdf::new(twice).unwrap());
    // So that the end comes sooner.
    limits.spend(255 << 20).unwrap();
    assert_eq!(PageReader::new(limits).read(&pdf.pages()[0]).err(), Some(ConvertError::TooLarge));
}

#[test]
fn a_page_that_unpacks_past_the_limit_is_refused() {
    let bomb = [&[0x78, 0x9C], &deflate_bomb()[..]].concat();
    let in_hex: String = bomb.iter().map(|byte| format!("{byte:02x}")).collect();
    for (filter, data) in [
        ("[/ASCIIHexDecode/FlateDecode]", in_hex.as_bytes()),
        ("[/LZWDecode/LZWDecode]", b""),
        ("/FlateDecode/DecodeParms<</Predictor 2/Columns 99999999999>>", b""),
    ] {
        let mut file = File::new();
        let contents = file.stream(&format!("/Filter{filter}"), data);
        file.page(&format!("/Contents {contents}"), "");
        assert_eq!(refusal(&file.finish()), ConvertError::TooLarge, "{filter}");
    }
}

#[test]
fn so_is_a_font_or_a_stream_of_objects() {
    let (bomb, program) = (deflate_bomb(), at(50, 700, "a"));
    for font in [
        "/FontDescriptor<</FontFile2 %>>",
        "/FirstChar 4000000000",
        "/DescendantFonts[<</W[0 4000000000 500]>>]",
    ] {
        let bytes = with_font(font, "/Filter/FlateDecode", &bomb, &program);
        assert_eq!(refusal(&bytes), ConvertError::TooLarge, "{font}");
    }
    let mut file = File::new();
    file.stream("/Type/ObjStm/N 1/First 4/Filter/FlateDecode", bomb);
    assert_eq!(refusal(&file.finish()), ConvertError::TooLarge);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    /// Without [`panics::contain`], which would hide a fault of ours.
    #[test]
    fn any_program_can_be_read(mutations in mutations()) {
        let program = "q 1 0 0 1 5 5 cm BT /F 10 Tf 12 TL 100 Tz 1 0 0 1 50 700 Tm (hy-) Tj (phen) ' \
            [ (caf) -300 (\\264) 600 (e) ] TJ /Span <</ActualText <FEFF05D0FB01> >> BDC (ab) Tj EMC \
            0 -40 Td 3 Ts (\\255) Tj ET /X Do Q BI /W 1 ID x EI ";
        let values = ["0", "-1", ".00001", "99999999999999999999", "()", "(\\000-)", "[", ">>", "Q", "/X"];
        let mut file = File::new();
        let form = file.form("", &at(50, 600, "form"));
        let program = mutated(program, &[' '], &values, &mutations);
        let bytes = file.with_page(&format!("/XObject<</X {form}>>"), program).finish();

        let (limits, pdf) = (Limits::new(&bytes).unwrap(), Pdf::new(bytes).unwrap());
        let mut writer = Writer::new(Format::Pdf);
        write_page(&mut writer, PageReader::new(limits).read(&pdf.pages()[0]).unwrap()).unwrap();
        assert_well_formed(&writer.finish());
    }
}

#[test]
fn gaps_are_summed_up_by_kind() {
    let mut file = File::new();
    file.page("/Contents 99 0 R", "");
    let picture = file.stream("/Subtype/Image/Width 1/Height 1", "x");
    let resources = format!("/XObject<</I {picture}>>");
    let file = file.with_page(&resources, "/I Do").with_page(&resources, "/I Do");
    let pdf = converted(&file.with_page("", at(50, 700, "kept")).finish());
    let gaps =
        |part| Vec::from_iter(pdf.gaps(pdf.part(part).unwrap()).iter().map(|it| it.to_string()));
    let expected = [
        "damage on page 1; fetch it again, or open it and save a new copy",
        "only a picture on pages 2, 3; if it is a scan, run OCR (ocrmypdf does)",
    ];
    assert_eq!(gaps("page=1-"), expected);
    assert!(gaps("page=4").is_empty());
}
