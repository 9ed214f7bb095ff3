//! What has been parsed in this run. A part, a followed line, an outline and a name that is looked
//! up may all lead to the same file, each from a stage of its own, so texts are known by content.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use super::{Definitions, Language, ParseError};

/// Only the definitions of this much source are kept. A sweep that parses more visits each file once.
const MAX_SOURCE_BYTES: usize = 32 << 20;

type Parsed = Result<Definitions, ParseError>;

#[derive(Default)]
struct Cache {
    by_digest: HashMap<u64, Arc<OnceLock<Parsed>>>,
    source_bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
/// The keys are random, so that no file can be written to have another's digest.
static DIGEST: LazyLock<RandomState> = LazyLock::new(RandomState::new);

pub fn get_or_parse(language: Language, text: &str, parse: impl FnOnce() -> Parsed) -> Parsed {
    let digest = digest(language, text);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let known = cache.by_digest.get(&digest).cloned();
    let slot = known.unwrap_or_else(|| {
        let slot = Arc::new(OnceLock::new());
        if cache.source_bytes < MAX_SOURCE_BYTES {
            cache.source_bytes += text.len();
            cache.by_digest.insert(digest, slot.clone());
        }
        slot
    });
    drop(cache);
    slot.get_or_init(parse).clone()
}

/// CRLF counts as LF, since loading changes the one to the other.
fn digest(language: Language, text: &str) -> u64 {
    let mut hasher = DIGEST.build_hasher();
    language.extensions().hash(&mut hasher);
    if text.contains('\r') {
        text.replace("\r\n", "\n").hash(&mut hasher);
    } else {
        text.hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_parsed_once_whatever_its_line_ends() {
        let python = Language::of("a.py", "").unwrap();
        Definitions::parse(python, "def parsed_once():\r\n    pass\r\n").unwrap();
        let again =
            get_or_parse(python, "def parsed_once():\n    pass\n", || panic!("parsed again"));
        assert_eq!(again.unwrap().names(), ["parsed_once"]);
    }
}
