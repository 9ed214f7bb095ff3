//! Files that real programs saved. `tests/cli/samples/make.sh` says how.

use super::*;

const REPORT: &str = "\
# Firing

The café’s kiln reaches 1200 degrees[^1] in ~~six~~ eight hours, over 2 m^2 of shelf.

1. Load the shelves.
  - Leave a gap.
2. Close the lid.

[^1]: That is cone 5.

## Costs

Item | Price
Clay | 12
Glaze | 7

The rate is 25 an hour.

# Cooling

```
while hot:
    wait()
```

Heat falls as $\\frac{a}{t^{2}}$ does.
";

const TALK: &str = "\
[slide 1]
# Why fire twice

- Bisque first
  - It drives the water out
- Glaze second
[notes]
Pass the cracked bowl around.

[slide 2]
# Temperatures

Firing | Degrees
Bisque | 950
";

const PAPER: &str = "\
[page 1]
The first firing at the café is a difficult and thoroughly
uncharacteristically slow affair.

The right column comes second.

1

[page 2]
Another page.

2
";

const NAMES: [&str; 8] = [
    "pandoc.docx",
    "pandoc.pptx",
    "libreoffice.docx",
    "libreoffice.pptx",
    "libreoffice.xlsx",
    "libreoffice.pdf",
    "pdflatex.pdf",
    "qpdf-restricted.pdf",
];

#[test]
fn word() {
    assert_eq!(text(&sample("pandoc.docx")), REPORT);
    assert_eq!(text(&sample("libreoffice.docx")), REPORT);
}

#[test]
fn slides() {
    assert_eq!(text(&sample("pandoc.pptx")), TALK);
    assert_eq!(text(&sample("libreoffice.pptx")), TALK);
}

#[test]
fn sheets() {
    let orders = "\
[sheet orders]
Day,Item,Price,Paid
2024-03-01,\"Clay, red\",12.5,TRUE
2024-03-02 14:30:00,\"A \"\"fine\"\" glaze\",0.3,
,Total,12.8,#DIV/0!
";
    assert_eq!(text(&sample("libreoffice.xlsx")), orders);
}

#[test]
fn pdfs() {
    assert_eq!(text(&sample("pdflatex.pdf")), PAPER);
    let talk = "\
[page 1]
Why fire twice

• Bisque first
◦ It drives the water out
• Glaze second
Pass the cracked bowl around.

Temperatures

Firing  Degrees
Bisque  950

1
";
    assert_eq!(text(&sample("libreoffice.pdf")), talk);
}

#[test]
fn only_a_password_to_read_keeps_us_out() {
    assert_eq!(refusal(&sample("qpdf-locked.pdf")), ConvertError::Encrypted);
    assert_eq!(text(&sample("qpdf-restricted.pdf")), PAPER);
}

#[test]
fn notebook() {
    let cells = r#"[cell 1: markdown]
# Shrinkage

[cell 2: code]
print("wet", 100)
100 * 0.88
[output]
wet 100
[output]
88.0

[cell 3: code]
from IPython.display import SVG
SVG('<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>')
[output]
[picture]

[cell 4: code]
%xmode Minimal
1 / 0
[output]
Exception reporting mode: Minimal
[error]
ZeroDivisionError: division by zero
"#;
    assert_eq!(text(&sample("jupyter.ipynb")), cells);
}

#[test]
fn numbered_parts() {
    let paper = converted(&sample("pdflatex.pdf"));
    assert_eq!(paper.part_names(), ["page=1", "page=2"]);
    for fragment in ["page=2", "Page=2-", "page=2-9", "page=2&zoom=200"] {
        assert_eq!(part(&paper, fragment), "[page 2]\nAnother page.\n\n2\n", "{fragment}");
    }
    assert_eq!(part(&paper, "page=1-2"), PAPER);
    let advice =
        "has no such part, but 2 pages. Name one, as in #page=1, or several, as in #page=1-2";
    for fragment in ["page=0", "page=3", "page=2-1", "slide=1", "page=", ""] {
        assert_eq!(part(&paper, fragment), advice, "{fragment}");
    }
}

#[test]
fn sections() {
    let report = converted(&sample("pandoc.docx"));
    let costs = "## Costs\n\nItem | Price\nClay | 12\nGlaze | 7\n\nThe rate is 25 an hour.\n";
    assert_eq!(part(&report, "COSTS"), costs);
    assert_eq!(part(&report, "firing") + "\n" + &part(&report, "cooling"), REPORT);
    let advice = "has no such part, but 3 headings. Name one, as in #firing, #costs, #cooling";
    assert_eq!(part(&report, "risks"), advice);
}

#[test]
fn a_file_that_was_cut_short_is_damaged() {
    for name in NAMES {
        let bytes = sample(name);
        assert!(may_be_convertible(&bytes[..8]), "{name}");
        assert!(matches!(refusal(&bytes[..200]), ConvertError::Damaged(_)), "{name}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn changed_bytes_give_text_or_a_refusal(
        name in proptest::sample::select(&NAMES[..]),
        changes in proptest::collection::vec(any::<(Index, u8)>(), 1..20),
    ) {
        let mut bytes = sample(name);
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(Some(converted)) = convert(&bytes, false) {
            assert_well_formed(&converted);
        }
    }
}
