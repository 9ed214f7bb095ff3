# Completes a reference, a branch, or else an option.
_refinject() {
    if compset -P '--diff='; then
        compadd -- ${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"}
        return
    fi
    local quote=$compstate[quote] escape=
    # PREFIX is still quoted, so outside quotes a space between words has a backslash.
    [[ -n $quote ]] || escape='\'
    local before=${${(M)PREFIX##(|*[^\\])${escape}[[:space:]]@}%@}
    local typed=${PREFIX:$#before}
    if [[ $typed != @* ]]; then
        _refinject_options "$@"
        return
    fi

    # History expansion takes this backslash off, rather than the removal of quotes.
    [[ $quote == \" ]] && typed=${typed//\\!/!}
    local reference=${(Q)${:-$quote$typed${quote#\$}}}
    local program=${${(Q)words[1]}/#\~\//$HOME/}
    local -a found=(${(f)"$($program --complete $reference 2>/dev/null </dev/null)"})

    # -U, since a plain space in what was typed comes back with a backslash. An empty suffix
    # leaves out the space, and leaves a quote open.
    local -a in_place=(-U -i "$IPREFIX$before" -I "$SUFFIX$ISUFFIX") unfinished=(-S '')
    compadd "$in_place[@]" "$unfinished[@]" -- ${(M)found:#*/}
    compadd "$in_place[@]" ${quote:+"$unfinished[@]"} -- ${found:#*/}
    (( $#found ))
}
