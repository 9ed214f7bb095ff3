//! Notebooks, PDFs and Office files, by every route. What each kind's text holds is tested beside
//! its converter.

use serde_json::json;

use crate::project::{MARKERS, NONE, Project};
use crate::server::{PLAIN, Server};

const PDF: &[u8] = include_bytes!("samples/pdflatex.pdf");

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
