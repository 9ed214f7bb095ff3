//! Stop words and stemming.

pub use crate::base::words::{is_edge, is_name_byte, split};

/// Grammar, which says nothing about where to look.
const GRAMMAR: &str = "a about above actually after again all almost already also although always \
    am an and another any anything are aren as at be because been before being below between both \
    but by can cannot could couldn did didn do does doesn doing don done during each either else \
    etc even ever every for from further had has hasn have having he hello her here hi him his how \
    however i if in instead into is isn it its itself just let ll many may maybe me might more most \
    much must my need neither never no nor not now of off on once one only or other otherwise our \
    out over own per please probably quite rather re really said same seem seems she should \
    shouldn since so some something still such than thank thanks that the their them then there \
    therefore these they think this those though through thus to too under until up upon us ve \
    very via want was wasn we well were what whatever when where whether which while who whom whose \
    why will with within without won would wouldn yes yet you your \
    а без бы был была были было в во вот все где да для до его если есть же за зачем здесь и из или \
    как какая какие какой когда кто ли мне мы на не нет но о об он она они от по пожалуйста почему \
    при про с так там то тут у уже что чтобы эта эти это этого этой этом этот я \
    das dem den der des die diese diesen dieser dieses ein eine für ist mit nicht und von warum wie \
    wird wo avec ce cette dans des est la le les pourquoi que qui une como cómo con del el en esta \
    este esto las los para por qué una";

/// The words of asking for help, which fit any project. They count a little beside telling ones.
const VAGUE: &str = "add analyse analyze app application architecture audit bad best better brief \
    briefly bug bugs check code codebase components declared defined describe description detail details directory \
    everything explain explained explanation file files find fix fixed folder general get give \
    go going good handled happen happening happens help high idea implemented improve improved \
    improvements issue issues key know layout level library like located look looks main make mean means modules new \
    organised organized overall overview part parts potential problem problems program project \
    purpose quick read refactor repo repository review see short show simple source start \
    structure structured stuff suggest suggestions sum summarise summarize summary take tell terms \
    thing things thoughts tool tour understand use used uses using walk way went work working \
    works write wrong \
    делает код кода коде обзор объясни объясните опиши проверь проект проекта проекте работает \
    расскажи репозиторий устроен erkläre erklären funktioniert projekt explique projet código \
    explica funciona proyecto";

/// Grammar and vague words in Chinese, Japanese and Korean, where they stand between words as spaces would.
pub const CJK_FILLERS: &str = "为什么 是什么 做什么 干什么 怎么样 解释 解釋 一下 这个 這個 这些 这段 \
    这是 那个 怎么 怎麼 怎样 如何 什么 什麼 哪里 哪些 哪个 是否 可以 项目 項目 代码 程式碼 仓库 介绍 说明 \
    总结 概述 审查 分析 帮我 工作 实现 整体 架构 请 請 的 了 吗 嗎 呢 吧 是 在 和 我 你 它 被 把 \
    説明 概要 プロジェクト リポジトリ コード レビュー 教 何 \
    설명해 설명 주세요 프로젝트 코드를 코드 어떻게 무엇 줘";

/// How much a word says about where to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordClass {
    /// Grammar, which is never searched for.
    Stop,
    /// A word such as `explain`, which counts a little beside telling ones.
    Vague,
    Telling,
}

pub fn common_words() -> impl Iterator<Item = (&'static str, WordClass)> {
    let grammar = GRAMMAR.split_whitespace().map(|word| (word, WordClass::Stop));
    grammar.chain(VAGUE.split_whitespace().map(|word| (word, WordClass::Vague)))
}

/// Endings, each with the fewest letters that it may leave. One of each group comes off, in turn.
const ENDINGS: [&[(&[u8], usize)]; 4] = [
    &[(b"ing", 3), (b"ed", 3), (b"ment", 5), (b"ly", 5), (b"ion", 4)],
    &[(b"ie", 3), (b"e", 3), (b"y", 3), (b"i", 3)],
    &[(b"er", 4), (b"or", 5)],
    &[(b"at", 5)],
];

/// The stem of a lower-case English word. It is always the word's start, unlike a Snowball stem,
/// so that a search for the stem finds every form.
pub fn stem(word: &[u8]) -> &[u8] {
    let mut stem = match word {
        [.., b's' | b'u', b's'] | [.., b'i', b'a', b's'] => word,
        [rest @ .., b's'] if rest.len() >= 3 => rest,
        _ => word,
    };
    for group in ENDINGS {
        for (ending, least) in group {
            if stem.len() >= ending.len() + least && stem.ends_with(ending) {
                stem = &stem[..stem.len() - ending.len()];
                break;
            }
        }
    }
    match stem {
        [_, _, .., a, b] if a == b && !b"sl".contains(b) => &stem[..stem.len() - 1],
        _ => stem,
    }
}

pub fn stem_of(word: &str) -> String {
    String::from_utf8_lossy(stem(word.as_bytes())).into_owned()
}

/// The start that the forms of a word share, in a language whose endings are not known.
pub fn foreign_stem(word: &str) -> String {
    let kept = match word.chars().count() {
        letters @ ..=4 => letters,
        letters @ 5..=6 => letters - 1,
        letters => (letters - 2).min(7),
    };
    word.chars().take(kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        for forms in [
            "expire expires expired expiry expiration expiring",
            "recover recovery recovered recovers",
            "compile compiler compilation compiled",
            "query queries queried",
            "map maps mapped mapping",
            "class classes",
            "alias aliases",
            "truncate truncation truncated",
        ] {
            let mut stems = Vec::from_iter(forms.split(' ').map(|word| stem(word.as_bytes())));
            stems.dedup();
            assert_eq!(stems.len(), 1, "{forms}");
        }
        assert_ne!(stem(b"user"), stem(b"use"));
    }
}
