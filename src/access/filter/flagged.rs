//! The rules that `--exclude` gives.

use std::path::Path;

use super::RuleError;
use super::patterns::Patterns;
use super::rules::Stack;
use super::syntax;
use crate::base::{paths, platform};

/// The `patterns` as if they stood in a rule file in `anchor`.
pub fn rules_at(anchor: &Path, patterns: &[String]) -> Result<Stack, RuleError> {
    let mut rules = Patterns::default();
    for pattern in patterns {
        for form in forms(anchor, pattern) {
            syntax::add_exclusion(&mut rules, &form)
                .map_err(|cause| RuleError::Pattern { pattern: pattern.clone(), cause })?;
        }
    }
    Ok(Stack::default().with(anchor, rules, true))
}

/// The patterns that `pattern` may stand for. On Windows a backslash may be an escape or a
/// separator, and at the end it can only be the latter.
fn forms(anchor: &Path, pattern: &str) -> Vec<String> {
    let slashed = String::from_utf8_lossy(&platform::slashed(Path::new(pattern))).into_owned();
    let mut forms = vec![slashed.clone()];
    if slashed != pattern && !pattern.ends_with('\\') {
        forms.push(pattern.into());
    }
    forms.extend(as_path_from(anchor, &slashed));
    forms
}

/// A shell user's `$PWD/docs` or `../*.env` matches nothing as a gitignore pattern. This is the
/// pattern for the same path from `anchor`, if it lies below that.
fn as_path_from(anchor: &Path, pattern: &str) -> Option<String> {
    let path = Some(Path::new(pattern)).filter(|path| path.has_root() || path.starts_with(".."))?;
    let (existing, real) =
        path.ancestors().find_map(|start| Some((start, start.canonicalize().ok()?)))?;
    let literal = String::from_utf8_lossy(&paths::relative(anchor, &real)).into_owned();
    let escaped =
        literal.chars().flat_map(|c| "*?[\\".contains(c).then_some('\\').into_iter().chain([c]));
    let pieces = [escaped.collect(), path.strip_prefix(existing).ok()?.to_str()?.to_owned()];
    let anchored: String =
        pieces.iter().filter(|piece| !piece.is_empty()).map(|piece| format!("/{piece}")).collect();
    real.starts_with(anchor).then(|| if anchored.is_empty() { "/*".into() } else { anchored })
}
