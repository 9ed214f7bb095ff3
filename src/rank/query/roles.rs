//! The roles of file that a prompt speaks of, such as tests or the changelog.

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

pub fn spoken_of(question: &str) -> Vec<Role> {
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
