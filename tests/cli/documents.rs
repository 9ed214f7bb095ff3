//! Notebooks, PDFs and Office files, by every route. What each kind's text holds is tested beside
//! its converter.

use serde_json::json;

use crate::project::{MARKERS, NONE, Project};
use crate::server::{HTML, PLAIN, Server};

const PDF: &[u8] = include_bytes!("samples/pdflatex.pdf");
const WORD: &[u8] = include_bytes!("samples/pandoc.docx");
const SHEETS: &[u8] = include_bytes!("samples/xlsxwriter.xlsx");

fn notebook(cells: &[String]) -> String {
    let cells =
        cells.iter().map(|code| json!({"cell_type": "code", "source": code, "outputs": []}));
    json!({"nbformat": 4, "cells": Vec::from_iter(cells)}).to_string()
}

#[test]
fn a_notebook_is_its_cells_unless_lines_are_asked_for() {
    let text = notebook(&["a = 1".into(), "b = 2".into()]);
    let project = Project::with(&[("n.ipynb", &text), ("n.json", &text)]);
    let expected = "<file path=\"n.ipynb\" shows=\"text\">\n[cell 2: code]\nb = 2\n</file>\n\n";
    assert_eq!(project.run("@n.ipynb#cell=2", &["--no-prompt", "--strict"]).out, expected);
    assert!(project.run("@n.i*", &NONE).out.contains("[cell 1: code]\na = 1\n"));
    assert!(
        project.run(&text, &["why?"]).out.starts_with("<stdin shows=\"text\">\n[cell 1: code]")
    );
    for (prompt, format) in
        [("@n.ipynb:1-", "-ftext"), ("@n.json", "-ftext"), ("@n.ipynb", MARKERS)]
    {
        assert!(project.run(prompt, &[format]).out.contains(&text), "{prompt} {format}");
    }
}

#[test]
fn a_pdf_is_known_by_content_but_swept_only_by_extension() {
    let project = Project::new();
    project.write("paper", PDF);
    project.write("d/a.PDF", PDF);
    assert!(project.run("@paper", &["--strict"]).out.contains("shows=\"text\">\n[page 1]\n"));
    assert!(project.run(PDF, &["sum up"]).out.contains("[page 1]\n"));
    assert!(project.run("@d/**", &NONE).err.contains("A glob that ends in .PDF gives the text"));
    assert_eq!(project.run("@d/** @d/*.{md,PDF}", &NONE).files(), ["d/a.PDF"]);
    assert_eq!(project.audit("@paper", &[MARKERS]).rows(), ["paper refused binary"]);
}

#[test]
fn a_document_may_be_fetched() {
    let text = notebook(&["a = 1".into(), "b = 2".into()]);
    let server =
        Server::of(&[("/p", "Content-Type: application/pdf", PDF), ("/n", PLAIN, text.as_bytes())]);
    let prompt = format!("@{0}/p#page=1 @{0}/n#cell=2", server.url);
    let out = Project::new().run(&prompt, &["--strict", &server.allow]).out;
    assert!(
        out.contains("shows=\"text\">\n[page 1]\n")
            && out.contains(">\n[cell 2: code]\nb = 2\n</page>")
    );
    let run = Project::new().audit(&prompt, &[MARKERS, "--urls=on", &server.allow]);
    assert_eq!(run.table("sources", &["reason"]), ["content-type", ""]);
}

#[test]
fn a_bad_document_costs_one_line() {
    let project = Project::of(&["ok"]);
    project.write("locked.pdf", include_bytes!("samples/qpdf-locked.pdf"));
    project.write("cut.docx", &include_bytes!("samples/pandoc.docx")[..5000]);
    project.write("a.pdf", PDF);
    let rows = [
        "locked.pdf refused encrypted",
        "cut.docx refused unreadable",
        "a.pdf refused no-such-part",
        "ok injected",
    ];
    assert_eq!(project.audit("@locked.pdf @cut.docx @a.pdf#page=99 @ok", &NONE).rows(), rows);
}

#[test]
fn the_cap_is_on_the_text_and_its_advice_works() {
    let cells = Vec::from_iter((0..50).map(|n| format!("x = {n}")));
    let project = Project::with(&[("n.ipynb", &notebook(&cells))]);
    assert_eq!(project.run("@n.ipynb", &["--strict", "--max-file-size=1500"]).code, 0);
    let refusal = project.run("@n.ipynb", &["--max-file-size=300"]).err;
    let advised = refusal.split(['(', ')']).find(|it| it.starts_with("@n.ipynb#cell=1-")).unwrap();
    assert_eq!(project.run(advised, &["--strict", "--max-file-size=300"]).code, 0);
}

#[test]
fn it_is_ranked_shortened_and_redacted_by_its_text() {
    let mut cells = Vec::from_iter((0..300).map(|n| format!("first = {n}\nsecond = {n}\n")));
    let filler = notebook(&cells);
    cells[200] = format!("{}voucher = 'ghp_{}'", "pass\n\n".repeat(200), "a1B2".repeat(9));
    let project = Project::with(&[("a.ipynb", &filler), ("z.ipynb", &notebook(&cells))]);
    let run = project.run("@. voucher", &["--fit", "-b2k"]);
    assert_eq!(run.files()[0], "z.ipynb");
    assert!(
        run.out.contains("[cell 201: code]\n") && run.out.contains("voucher = '[REDACTED:github]'"),
        "{}",
        run.out
    );
}

#[test]
fn the_ledger_tells_of_a_cut_output() {
    let output = json!({"output_type": "stream", "text": "epoch\n".repeat(1000)});
    let cells = [json!({"cell_type": "raw"}), json!({"cell_type": "code", "outputs": [output]})];
    let project =
        Project::with(&[("n.ipynb", &json!({"nbformat": 4, "cells": cells}).to_string())]);
    let run = project.audit("@n.ipynb @n.ipynb#cell=1", &["--strict"]);
    let note = "injected output cut to 4000 characters in cell 2; @n.ipynb:1- gives the raw JSON";
    assert_eq!(run.table("sources", &["status", "message"]), [note, "injected"]);
    assert_eq!(run.code, 0);
}

#[test]
fn the_ledger_says_why_a_notebook_is_plain_text() {
    for (text, fault) in [
        ("{\"nbformat\": 4, \"cells\": [", "its JSON ends too soon"),
        ("{\"nbformat\": 4,\n<<<<<<< HEAD\n", "line 2 is not valid JSON"),
        ("{\"cells\": 3}", "its JSON is not that of a notebook"),
    ] {
        let run = Project::with(&[("n.ipynb", text)]).audit("@n.ipynb", &["--strict"]);
        let note = format!("plain text, since {fault}; mend that to get its cells");
        assert_eq!((run.table("sources", &["message"]), run.code), (vec![note], 0));
    }
}

#[test]
fn blanks_may_come_before_the_header_of_a_pdf() {
    let project = Project::new();
    project.write("f", PDF);
    let expected = project.run("@f", &NONE).out;
    for lead in ["\n", "\u{feff}", "\u{feff}\r\n\u{feff} "] {
        let pdf = [lead.as_bytes(), PDF].concat();
        project.write("f", &pdf);
        assert_eq!(project.run("@f", &NONE).out, expected);
        assert!(project.run(&pdf, &["sum up"]).out.contains("[page 1]\n"));
    }
    for text in ["It starts with\n%PDF-1.7", "\n%PDF- is how it starts"] {
        project.write("f", text);
        assert!(project.run("@f", &["--strict"]).out.contains("2\t%PDF-"));
    }
}

#[test]
fn a_fetched_document_is_known_whatever_its_type() {
    let (bytes, zip) = ("Content-Type: application/octet-stream", "Content-Type: application/zip");
    let text = notebook(&["a = 1".into()]);
    let server = Server::of(&[
        ("/pdf", HTML, PDF),
        ("/notebook", bytes, text.as_bytes()),
        ("/word", zip, WORD),
        ("/json", bytes, b"{}"),
        ("/zip", zip, b"PK\x03\x04"),
    ]);
    let run = |path| Project::new().run(format!("@{}/{path}", server.url), &[&server.allow]);
    for path in ["pdf", "notebook", "word"] {
        assert!(run(path).out.contains(" shows=\"text\">\n"), "{path}");
    }
    assert!(run("json").err.contains("not text (application/octet-stream)"));
    assert!(run("zip").err.contains("not text (application/zip)"));
}

#[test]
fn a_fragment_for_a_viewer_does_not_cost_the_document() {
    let server = Server::of(&[("/p", "Content-Type: application/pdf", PDF)]);
    let run = |part| Project::new().audit(format!("@{}/p#{part}", server.url), &[&server.allow]);
    let note = &run("zoom=50").table("sources", &["status", "message"])[0];
    assert!(note.starts_with("injected the whole document, since nothing in it has"), "{note}");
    for part in ["page=1&zoom=50", "zoom=50&page=1"] {
        assert_eq!(run(part).table("sources", &["shows", "message"]), ["excerpts"]);
    }
    assert_eq!(run("page=99").table("sources", &["reason"]), ["no-such-part"]);
}

#[test]
fn parts_are_outlined_completed_and_taken_once() {
    let project = Project::with(&[("n.ipynb", &notebook(&["a".into(), "b".into()]))]);
    project.write("w.docx", WORD);
    let whole = project.run("@w.docx", &NONE).out;
    let headings = String::from_iter(whole.split_inclusive('\n').filter(|it| it.starts_with('#')));
    let outline = format!("<file path=\"w.docx\" shows=\"outline\">\n{headings}</file>\n\n");
    assert_eq!(project.run("@w.docx#*", &["--no-prompt", "--strict"]).out, outline);
    assert!(project.run("@n.ipynb#*", &NONE).err.contains("has no outline, but 2 cells"));

    let complete = |word| project.run("", &["--complete", word]).out;
    assert_eq!(complete("@n.ipynb#"), "@n.ipynb#cell=1\n@n.ipynb#cell=2\n");
    let offered = complete("@w.docx#");
    assert_eq!(offered.lines().count(), headings.lines().count());

    let slug = offered.lines().next().unwrap().strip_prefix("@w.docx#").unwrap();
    let twice =
        format!("@w.docx#{slug} @w.docx#{} @n.ipynb#cell=2 @n.ipynb#cell=2-2", slug.to_uppercase());
    assert_eq!(project.run(twice, &["--strict"]).files().len(), 2);
}

#[test]
fn a_cut_names_the_parts_that_it_removed() {
    let cells = Vec::from_iter((1..=40).map(|n| format!("x = {n}\n").repeat(10)));
    let project = Project::with(&[("n.ipynb", &notebook(&cells))]);
    let cut = project.run("@n.ipynb#cell=3-", &["-b3k", "--max-file-size=1M"]).out;
    let (_, advice) = cut.split_once("read them with ").expect(&cut);
    let rest = project.run(advice.split(' ').next().unwrap(), &["--strict"]).out;
    assert!(!rest.contains("[cell 3:") && !rest.contains("[cell 40:"), "{rest}");
    for cell in &cells[2..] {
        assert!(cut.contains(cell) || rest.contains(cell), "{cell}");
    }
}

#[test]
fn a_document_has_no_lines_and_the_advice_works() {
    let project = Project::new();
    project.write("a.pdf", PDF);
    project.write("a.docx", WORD);
    project.write("a.xlsx", SHEETS);
    project.write("a.zip", b"PK\x03\x04\0\0");
    for (prompt, advised) in [
        ("@a.pdf:10-52", "@a.pdf#page=1"),
        ("@a.docx:3", "@a.docx#firing"),
        ("@a.xlsx:1-20", "@a.xlsx#Stock"),
    ] {
        let run = project.audit(prompt, &NONE);
        let row = &run.table("sources", &["reason", "message"])[0];
        assert!(
            row.starts_with("no-such-part has no line numbers") && row.ends_with(advised),
            "{row}"
        );
        assert_eq!(project.run(advised, &["--strict"]).code, 0);
    }
    assert_eq!(project.audit("@a.zip:1", &NONE).table("sources", &["reason"]), ["binary"]);
    let outline =
        "shows=\"outline\">\n[sheet Stock]\nWhat,Value,Cost\n[sheet Notes]\nRemark\n</file>";
    assert!(project.run("@a.xlsx#*", &["--strict"]).out.contains(outline));
}

#[test]
fn what_damage_spares_goes_in_as_truncated() {
    let (project, mut bytes) = (Project::new(), SHEETS.to_vec());
    let name = b"xl/worksheets/sheet1.xml";
    let start = bytes.windows(name.len()).position(|window| window == name).unwrap();
    bytes[start + 100] ^= 1;
    project.write("a.xlsx", bytes);
    let run = project.audit("@a.xlsx", &NONE);
    assert_eq!(
        run.table("sources", &["status", "reason", "shows"]),
        ["truncated unreadable excerpts"]
    );
    assert!(run.out.contains("Dry first") && !run.out.contains("Postcode"));
    assert_eq!(["@a.xlsx", "@a.xlsx#Notes"].map(|it| project.run(it, &["--strict"]).code), [1, 0]);
}
