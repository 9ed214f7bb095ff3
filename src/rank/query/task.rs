//! What a prompt asks to have done. In two cases that decides how far `--auto` looks: a prompt that is
//! only about its input needs nothing else, and a rename needs every use. The rest is evidence.

use crate::base::words::is_among;

/// The words by which a prompt says what to do with the code at hand, rather than where else to look.
pub const TASK_WORDS: &str = "change rename update modify edit document debug optimize optimise \
    simplify list test tests call calls caller callers usage usages references imports \
    fail fails failure error diff patch commit function method class";

/// Something to be done with a text as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextTask {
    Summary,
    /// It needs every line of the text.
    Rewrite,
}

/// The verbs that ask for each task, and the things that any verb may ask for.
const SIGNS: [(TextTask, &[&str], &[&str]); 2] = [
    (
        TextTask::Rewrite,
        &["translate", "proofread", "rephrase", "reword", "翻译"],
        &["typo", "typos", "spelling", "wording"],
    ),
    (
        TextTask::Summary,
        &["sum up", "summarise", "summarize", "总结", "要約"],
        &["a summary", "tldr", "commit message", "release notes"],
    ),
];
/// In a clause that opens with one of these, `translate` is more likely the name of a function.
const CODE_VERBS: &str = "review check audit find fix debug explain test write add implement \
    refactor rename change optimize optimise suggest";

/// The task, if all that `prompt` asks is about a text.
pub fn text_task(prompt: &str) -> Option<TextTask> {
    let prompt = prompt.to_lowercase().replace("tl;dr", "tldr");
    let divided = prompt.replace(" and ", ",").replace(" then ", ",").replace(". ", ",");
    let mut task = None;
    for clause in divided.split([',', ';', '?', '\n']) {
        let words = Vec::from_iter(words_of(clause).skip_while(|&word| word == "please"));
        let Some(&first) = words.first() else { continue };
        if is_among(first, "why where which how does") {
            return None;
        }
        let (spaced, is_about_code) =
            (format!(" {} ", words.join(" ")), is_among(first, CODE_VERBS));
        let has = |sign: &&str| {
            spaced.contains(&format!(" {sign} ")) || !sign.is_ascii() && spaced.contains(sign)
        };
        let found = SIGNS.iter().find(|(_, verbs, things)| {
            things.iter().any(has) || !is_about_code && verbs.iter().any(has)
        });
        if found.is_none() && is_about_code {
            return None;
        }
        task = task.max(found.map(|(task, ..)| *task));
    }
    task
}

/// Whether `prompt` needs every use of a name, and not a few that show how it is used. One that
/// `says_more` than the name must insist, since "how does it use the cache?" asks for no list.
pub fn wants_every_use(prompt: &str, says_more: bool) -> bool {
    let speaks_of_uses = has(
        prompt,
        "call calls called caller callers use uses used usage usages references imports",
    );
    has(prompt, "rename") || speaks_of_uses && (!says_more || has(prompt, "all every"))
}

/// What `prompt` says besides its task. In "why does this test fail?", no word says where to look.
pub fn without_task_words(prompt: &str) -> String {
    let is_task = |word: &str| {
        is_among(&word.trim_end_matches(['?', '!', '.', ',']).to_lowercase(), TASK_WORDS)
    };
    Vec::from_iter(prompt.trim_end().split(' ').filter(|word| !is_task(word))).join(" ")
}

/// Whether `prompt` is an order about what comes with it, as `review this` is.
pub fn is_about_input(prompt: &str) -> bool {
    let last = words_of(prompt).last().unwrap_or_default();
    !has(prompt, "what") && !prompt.contains('?') && is_among(last, "this these")
}

/// Whether `prompt` speaks of the project, as "implement this plan" does and "is this plan clear?" does not.
pub fn is_about_project(prompt: &str) -> bool {
    has(
        prompt,
        "code codebase implement implemented implementation project repo repository source fix",
    )
}

/// Whether `prompt` asks for a change, and is no question.
pub fn asks_for_change(prompt: &str) -> bool {
    let verbs = "add allow avoid change create delete disable drop enable fix handle implement improve \
        make move prevent refactor remove rename replace rewrite skip support update";
    has(prompt, verbs) && !prompt.contains('?') && !has(prompt, "how why what where which who when")
}

/// Whether `prompt` asks for something to be found, as "is this safe?" does not.
pub fn inquires(prompt: &str) -> bool {
    has(prompt, "how where which why when")
}

/// Whether `prompt` speaks of work that a diff would show.
pub fn is_about_changes(prompt: &str) -> bool {
    let words = Vec::from_iter(words_of(prompt).map(str::to_lowercase));
    let is_pointed_at = |pair: &[String]| {
        is_among(&pair[0], "my our these this")
            && is_among(&pair[1], "change changes edits diff pr")
    };
    has(prompt, "uncommitted unstaged") || words.windows(2).any(is_pointed_at)
}

fn has(prompt: &str, list: &str) -> bool {
    words_of(prompt).any(|word| is_among(&word.to_lowercase(), list))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_`".contains(c)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_task_is_all_that_the_prompt_asks() {
        for prompt in [
            "Sum up",
            "TL;DR",
            "write a commit message",
            "can you summarize this, briefly?",
            "总结一下",
        ] {
            assert_eq!(text_task(prompt), Some(TextTask::Summary), "{prompt}");
        }
        for prompt in ["fix typos in", "please translate  into French", "summarize, then proofread"]
        {
            assert_eq!(text_task(prompt), Some(TextTask::Rewrite), "{prompt}");
        }
        for prompt in [
            "review this and summarize the risks",
            "Find bugs. Then write a commit message",
            "what does summarize_headers do?",
            "what calls `translate`?",
            "write tests for translate",
            "how does it translate exceptions?",
            "why is the commit message empty?",
        ] {
            assert_eq!(text_task(prompt), None, "{prompt}");
        }
    }
}
