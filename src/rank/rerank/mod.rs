//! One question to a model about which code to read. What it picks becomes a feature of those
//! passages, and its words join the query.

mod reply;
mod request;

pub use self::reply::Reply;
use super::files;
use super::offer::Offer;
use super::search::Search;
use super::select::Request;

pub trait Reranker: Sync {
    /// The reply to `request`, or `None` if none came.
    fn ask(&self, request: &str) -> Option<String>;

    /// Learns how many places of the reply were of use, and whether any word was.
    fn note_use(&self, places: usize, has_words: bool);
}

/// `None` if the reranker failed, or named nothing of use.
pub(super) fn ask(
    reranker: &dyn Reranker,
    request: &Request,
    search: &Search,
    linked: &[Offer],
) -> Option<Reply> {
    if request.files.len() <= request.at_hand.len() {
        return None;
    }
    let mut reply =
        Reply::read(&reranker.ask(&request::write(request, search, linked))?, request.files);
    if reply.picks.is_empty() && !is_any_held(&reply.words, request) {
        reply.words.clear();
    }
    reranker.note_use(reply.picks.len(), !reply.words.is_empty());
    Some(reply).filter(|reply| !reply.picks.is_empty() || !reply.words.is_empty())
}

/// Whether a searched file holds any of `words` as it is written, in any case.
fn is_any_held(words: &str, request: &Request) -> bool {
    let words = words.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
    files::any_holds(words, request.searched(), request.texts)
}
