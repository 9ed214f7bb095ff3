//! A question says in plain words what code says in its own. The kin of a word are those that code
//! may use in its place: its abbreviation, its synonyms, and the word for undoing it.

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
    order/sort delete/remove remove/strip/trim skip/ignore/exclude choose/pick/select \
    combine/merge/join split/cut/divide save/store/persist reuse/remember/cache \
    stop/abort/cancel quit/exit/terminate clean/cleanup/teardown begin/start launch/spawn \
    validate/verify reject/invalid raise/throw exception/error crash/panic \
    secret/credential/password/security permission/authorize print/display draw/render \
    download/fetch notify/emit watch/monitor thread/parallel/concurrent/worker \
    loop/cycle/circular/recursive slow/timeout priority/precedence/override duplicate/conflict \
    convert/transform replace/substitute link/url option/flag walk/traverse shortcut/binding \
    color/colour number/numeric float/double null/nil/none \
    build/built send/sent write/written/wrote hide/hidden throw/thrown catch/caught draw/drawn \
    choose/chosen run/ran find/found/locate/lookup bind/bound freeze/frozen break/broken \
    deep/deeply/depth wide/width height/tall long/longer/length big/large/size fail/failure \
    expire/ttl/stale retry/backoff throttle/limit/quota lock/mutex wait/sleep/block \
    compare/diff/equal copy/clone move/rename empty/blank encrypt/cipher hash/digest/checksum \
    compress/zip/gzip translate/locale sanitize/escape/quote schedule/cron/timer \
    hook/callback/listener plugin/extension endpoint/route/handler log/logger/trace \
    field/column/property row/record date/datetime/timestamp space/whitespace indent/pretty \
    application/app library/lib utility/util information/info implementation/impl \
    administrator/admin address/addr connection/conn request/req response/resp \
    function/func/fn object/obj document/doc character/char position/pos/offset \
    transaction/txn/tx signal/sig process/proc calculate/compute/calc evaluate/eval";

const PREFIXES: [&str; 2] = ["de", "un"];
/// With a prefix, a shorter stem makes an unrelated word: `fault`, `default`.
const SHORTEST_PREFIXED: usize = 6;

/// The stems that are kin to `stem`.
pub fn of(stem: &str) -> Vec<String> {
    let mut kin = Vec::new();
    for group in GROUPS.split(' ').filter(|group| group.contains(stem)) {
        let stems = Vec::from_iter(group.split('/').map(stem_of));
        if stems.iter().any(|it| it == stem) {
            kin.extend(stems.into_iter().filter(|it| it != stem));
        }
    }
    if stem.len() >= SHORTEST_PREFIXED {
        kin.extend(PREFIXES.map(|prefix| format!("{prefix}{stem}")));
    }
    kin
}
