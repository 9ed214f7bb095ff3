//! A question says in plain words what code says in its own. A word's synonyms here are those that
//! code may use in its place: its abbreviation, its irregular forms, and the word for undoing it.

use crate::rank::query::words::stem_of;

/// The words of each group stand for each other.
const GROUPS: &str = "\
    argument/arg parameter/param directory/dir/folder environment/env variable/var error/err \
    configuration/config/setting authentication/auth/credential/login initialize/init \
    message/msg temporary/temp/tmp integer/int command/cmd context/ctx database/db length/len/size \
    maximum/max/limit minimum/min specification/spec certificate/cert synchronize/sync \
    repository/repo attribute/attr expression/expr extension/ext reference/ref index/idx \
    buffer/buf string/str memory/mem/alloc source/src destination/dest/dst package/pkg \
    statistics/stats asynchronous/async previous/prev execute/exec/run image/img \
    order/sort delete/remove remove/strip/trim skip/ignore/exclude choose/select \
    combine/merge/join split/divide save/store/persist \
    stop/abort/cancel quit/exit/terminate clean/cleanup begin/start launch/spawn \
    validate/verify reject/invalid raise/throw exception/error crash/panic \
    secret/credential/password permission/authorize print/display draw/render \
    download/fetch notify/emit watch/monitor thread/parallel/concurrent \
    cycle/circular priority/precedence \
    convert/transform replace/substitute link/url option/flag walk/traverse \
    color/colour number/numeric float/double null/nil/none \
    build/built send/sent write/written/wrote hide/hidden throw/thrown catch/caught draw/drawn \
    choose/chosen run/ran find/found/locate/lookup bind/bound freeze/frozen break/broken \
    deep/depth wide/width height/tall long/longer/length big/large/size fail/failure \
    expire/ttl/stale retry/backoff throttle/limit/quota lock/mutex wait/sleep/block \
    compare/diff/equal copy/clone move/rename empty/blank encrypt/cipher hash/digest/checksum \
    compress/zip/gzip translate/locale sanitize/escape/quote schedule/cron/timer \
    hook/callback/listener plugin/extension endpoint/route/handler log/logger/trace \
    field/column/property row/record date/datetime/timestamp space/whitespace \
    application/app library/lib utility/util information/info implementation/impl \
    administrator/admin address/addr connection/conn request/req response/resp \
    function/func/fn object/obj document/doc character/char position/pos/offset \
    transaction/txn/tx signal/sig process/proc calculate/compute/calc evaluate/eval";

const PREFIXES: [&str; 2] = ["de", "un"];
/// With a prefix, a shorter stem makes an unrelated word: `fault`, `default`.
const MIN_PREFIXED_BYTES: usize = 6;

/// The stems of the synonyms of `stem`.
pub fn of(stem: &str) -> Vec<String> {
    let mut synonyms = Vec::new();
    for group in GROUPS.split(' ').filter(|group| group.contains(stem)) {
        let stems = Vec::from_iter(group.split('/').map(stem_of));
        if stems.iter().any(|it| it == stem) {
            synonyms.extend(stems.into_iter().filter(|it| it != stem));
        }
    }
    if stem.len() >= MIN_PREFIXED_BYTES {
        synonyms.extend(PREFIXES.map(|prefix| format!("{prefix}{stem}")));
    }
    synonyms
}
