mod choosing;
mod filling;
mod order;
mod questions;

use std::collections::BTreeMap;

use super::offer::Offer;
use super::passages::segmentation::Structure;
use super::passages::single::excerpts_of_one;
use super::*;
use crate::base::lines::{LineIndex, Runs};
use crate::code::names::Texts;

#[derive(Default)]
struct Project {
    paths: Vec<String>,
    texts: Vec<String>,
    marks: Vec<Option<Mark>>,
    /// What a skim sees of each file, where that is not its text.
    stored: BTreeMap<usize, String>,
}

impl Texts for Project {
    fn read(&self, file: usize) -> Option<String> {
        self.texts.get(file).cloned()
    }

    fn skim(&self, file: usize) -> Option<Vec<u8>> {
        self.stored.get(&file).or(self.texts.get(file)).map(|text| text.clone().into())
    }
}

impl Project {
    /// Ten modules of filler, and one with a needle in its middle.
    fn shop() -> Self {
        let mut shop = Self::default();
        for topic in
            "account basket catalog delivery email invoice payment search stock user".split(' ')
        {
            shop = shop.with(&format!("src/{topic}.py"), &module(topic, 30));
        }
        let needle = "def is_voucher_expired(voucher):\n    return voucher.expiry < NEEDLE\n\n\n";
        shop.with("src/zones.py", &[&module("zone", 200), needle, &module("area", 200)].concat())
            .with("README.md", "# Shop\nREADME_TEXT\n")
            .with("pyproject.toml", "[project]\nname = 'MANIFEST_TEXT'\n")
            .with("LICENSE", &"Permission is granted.\n".repeat(200))
            .with("CHANGELOG.md", &"- Fixed the voucher expiry again\n".repeat(400))
    }

    fn with(mut self, path: &str, text: &str) -> Self {
        self.paths.push(path.to_owned());
        self.texts.push(text.to_owned());
        self.marks.push(None);
        self
    }

    fn with_marked(self, path: &str, text: &str, mark: Mark) -> Self {
        let mut project = self.with(path, text);
        project.marks.pop();
        project.marks.push(Some(mark));
        project
    }

    fn files(&self) -> Vec<File<'_>> {
        self.paths.iter().zip(&self.marks).map(|(path, &marked)| File { path, marked }).collect()
    }

    fn select(&self, goal: Goal, prompt: &str, piped: &str, room: u64) -> Selection {
        let files = self.files();
        let material = Vec::from_iter(Some(piped).filter(|it| !it.is_empty()));
        select(&Request {
            piped,
            material: &material,
            ..Request::new(prompt, &files, self, goal, room)
        })
    }

    fn order(&self, prompt: &str, piped: &str) -> Vec<&str> {
        let order = self.select(Goal::Fit, prompt, piped, 8000).order;
        order.iter().map(|&file| self.paths[file].as_str()).collect()
    }

    fn first(&self, prompt: &str) -> &str {
        self.order(prompt, "")[0]
    }

    fn excerpts(&self, prompt: &str, room: u64) -> Vec<Offer> {
        self.select(Goal::Fit, prompt, "", room).offers
    }

    /// The lines of each excerpt that still fits in `room`.
    fn shown(&self, prompt: &str, room: usize) -> String {
        let mut granted = BTreeMap::<usize, Runs>::new();
        let mut shown = String::new();
        for excerpt in self.excerpts(prompt, room as u64) {
            let before = granted.entry(excerpt.file).or_default();
            let added = text_of(&self.texts[excerpt.file], &excerpt.lines.without(before));
            if shown.len() + added.len() <= room {
                shown += &added;
                *before = before.iter().chain(excerpt.lines.iter()).collect();
            }
        }
        shown
    }
}

fn module(topic: &str, functions: usize) -> String {
    let function = |n| {
        format!("def {topic}_step{n}(value):\n    result = value + {n}\n    return result\n\n\n")
    };
    (0..functions).map(function).collect()
}

fn text_of(text: &str, runs: &Runs) -> String {
    let index = LineIndex::new(text);
    runs.iter().map(|lines| &text[index.bytes(lines)]).collect()
}
