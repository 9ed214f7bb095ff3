//! What is easily misread, in files that real programs saved. `tests/cli/samples/make.sh` says how.

use super::*;

#[test]
fn a_sheet_keeps_its_formats_and_says_what_is_hidden_struck_or_uncalculated() {
    let expected = "\
[sheet Stock]
What,Value,Cost
Share,100%,
Postcode,02134,
Price,-$1234.5,
Clay,2.25 kg,
Due,2024-01-01,
[the next row is hidden]
Old,7,3
~~Sold~~,~~8~~,
~~six~~ 10^3,=SUM(B7:B8),
[column C is hidden]
[comment on B2: Ask Ada]
[text box: Draft]

[sheet Notes]
Remark
Dry first
";
    assert_eq!(text(&sample("xlsxwriter.xlsx")), expected);
    // LibreOffice shows the zero that it was given, and saves it as a result.
    assert_eq!(text(&sample("libreoffice-formats.xlsx")), expected.replace("=SUM(B7:B8)", "0"));
}

#[test]
fn word_gives_symbols_choices_binomials_and_a_mark_for_a_picture() {
    let expected = "Take 5 μg.\n\nVerdict: fail\n\nWays: $\\binom{n}{k}$\n\nSee [picture]\n\n\
        Item | Remark | Debit | Credit\nRent | May | 500 |\nBack | The deposit of the flat | | 500\n";
    assert_eq!(text(&sample("python-docx.docx")), expected);
    // LibreOffice saves a binomial as a stack of two lines.
    let stacked = expected.replace(r"\binom{n}{k}", r"(n \\ k)");
    assert_eq!(text(&sample("libreoffice-form.docx")), stacked);
}

#[test]
fn shapes_are_in_reading_order_and_charts_have_their_formats_and_levels() {
    let expected = "\
[slide 1]
# Fleet

- Keep

- Van

- Sell

- Boat

[slide 2]
[chart]
| 2024-01-01 | 2024-02-01
Cracked | 25% | 7%

[chart]
| 2023 | 2023 | 2024
| H1 | H2 | H1
Bowls | 4 | 5 | 6

[an equation, not converted]
";
    assert_eq!(text(&sample("python-pptx.pptx")), expected);
}

#[test]
fn a_pdf_marks_its_scripts_and_keeps_cells_in_their_columns() {
    let expected = "\
[page 1]
Take 10^3 mg of H2O for $50^1.

Item    Debit  Credit

Rent    500

Refund         500

^(1)20 more by post.
";
    assert_eq!(part(&converted(&sample("reportlab.pdf")), "page=1"), expected);
    let expected = "\
[page 1]
Written in LATEX, where 2^10 is not 210.

Item    Debit  Credit  Balance
Rent    500            1500
Refund         500     2000
";
    assert_eq!(text(&sample("pdflatex-table.pdf")), expected);
}

#[test]
fn a_wrapped_cell_and_a_symbol_font_survive_printing() {
    let expected = "\
[page 1]
Take 5 μg.

Verdict: fail
";
    let printed = text(&sample("libreoffice-form.pdf"));
    assert!(printed.starts_with(expected), "{printed}");
    let table = "\
Item  Remark          Debit  Credit

Rent  May             500

Back  The deposit of         500
      the flat
[picture]
";
    assert!(printed.ends_with(table), "{printed}");
}

#[test]
fn the_answers_of_a_pdf_form_stand_by_their_labels() {
    let expected = "\
[page 2]
Born: Exampleton  Work:

Home: Sampleville, 5 €

[x] Dog  [ ] Cat

Size: Large

Remarks

None so far
";
    assert_eq!(part(&converted(&sample("reportlab.pdf")), "page=2"), expected);
}
