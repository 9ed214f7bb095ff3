//! Chinese, Japanese and Korean text, which runs on without spaces and costs more tokens.

/// A CJK letter or punctuation mark.
pub fn is_cjk(c: char) -> bool {
    matches!(c,
        '\u{1100}'..='\u{11FF}'     // Hangul jamo
        | '\u{2E80}'..='\u{9FFF}'   // radicals, punctuation, kana, ideographs
        | '\u{AC00}'..='\u{D7FF}'   // Hangul syllables
        | '\u{F900}'..='\u{FAFF}'   // compatibility ideographs
        | '\u{FE30}'..='\u{FE4F}'   // vertical punctuation
        | '\u{FF00}'..='\u{FFEF}'   // full-width and half-width forms
        | '\u{20000}'..='\u{3FFFF}' // the ideographic planes
    )
}
