//! What a prompt is after: an answer or a change, and perhaps files of some role, such as tests or
//! the changelog, which then go first.

use crate::base::words::is_among;
use crate::code::role::Role;

/// The words by which a question asks about each role. Those that are not ASCII count anywhere.
const ASKED_BY: [(Role, &str); 11] = [
    (Role::Test, "test tests tested testing specs coverage 测试 測試 テスト 테스트 тест"),
    (
        Role::Example,
        "example examples sample samples demo demos benchmark benchmarks 示例 例子 пример",
    ),
    (
        Role::Document,
        "doc docs documentation documented readme guide manual tutorial faq install installation \
         contribute contributing 文档 安装 ドキュメント インストール 문서 документац установ",
    ),
    (Role::Manifest, "dependency dependencies msrv 依赖 依存 зависимост"),
    (Role::Pipeline, "ci workflow workflows 持续集成"),
    (Role::Changelog, "changelog changelogs 更新日志 变更日志 変更履歴"),
    (
        Role::Licence,
        "licence license licences licenses licensed licensing copyright 许可 ライセンス лиценз",
    ),
    (Role::Translation, "translation translations translated 翻译 翻訳 перевод"),
    (Role::Picture, "svgs logo icon icons"),
    (Role::Lock, "lockfile lockfiles"),
    (Role::Vendored, "vendor vendored"),
];
const ASKED_BY_PHRASE: [(Role, &str); 16] = [
    (Role::Document, "how do i "),
    (Role::Document, "how can i "),
    (Role::Document, "how should i "),
    (Role::Document, "how to "),
    (Role::Pipeline, "continuous integration"),
    (Role::Pipeline, "github actions"),
    (Role::Changelog, "release notes"),
    (Role::Changelog, "change log"),
    (Role::Changelog, "what changed"),
    (Role::Changelog, "what's new"),
    (Role::Changelog, "latest release"),
    (Role::Changelog, "last release"),
    (Role::Lock, "lock file"),
    (Role::Generated, "generated code"),
    (Role::Generated, "generated file"),
    (Role::Generated, "minified"),
];

/// The words that open a question, or a request to be told.
const OPENERS: &str = "how why what where which who does explain \
    как почему где что зачем объясни wie warum wo comment pourquoi où cómo dónde";
const UNSPACED_SIGNS: &str = "怎么 怎麼 怎样 如何 什么 什麼 哪 解释 吗 どう なぜ どこ 어떻게 왜";

/// Whether `prompt` asks how things are, and not for a change.
pub fn is_question(prompt: &str) -> bool {
    let first = prompt.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    prompt.trim_end().ends_with(['?', '？'])
        || prompt.contains("? ")
        || first.is_some_and(|word| is_among(&word.to_lowercase(), OPENERS))
        || UNSPACED_SIGNS.split(' ').any(|sign| prompt.contains(sign))
}

pub fn roles(question: &str) -> Vec<Role> {
    let question = question.to_lowercase();
    let typed = Vec::from_iter(question.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    let mut roles = Vec::new();
    for (role, signs) in ASKED_BY {
        let mut signs = signs.split_whitespace();
        if signs.any(|sign| typed.contains(&sign) || !sign.is_ascii() && question.contains(sign)) {
            roles.push(role);
        }
    }
    let phrases = ASKED_BY_PHRASE.iter().filter(|(_, phrase)| question.contains(phrase));
    roles.extend(phrases.map(|(role, _)| role));
    roles
}

/// The words by which a prompt says what to do with the code at hand, rather than where else to look.
pub const TASK_WORDS: &str = "change rename update modify edit document debug optimize optimise \
    simplify list test tests call calls caller callers usage usages \
    fail fails failure error diff patch commit function method class";

/// Whether `prompt` asks where one thing is, which a few lines can answer.
pub fn is_lookup(prompt: &str) -> bool {
    let first = prompt.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    first.is_some_and(|word| is_among(&word.to_lowercase(), "where wo où dónde где"))
        || ["哪里", "在哪", "どこ"].iter().any(|sign| prompt.contains(sign))
}

/// Whether `prompt` speaks of the project, as "implement this plan" does and "is this plan clear?" does not.
pub fn is_about_project(prompt: &str) -> bool {
    let words =
        "code codebase implement implemented implementation project repo repository source fix";
    prompt.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, words))
}
