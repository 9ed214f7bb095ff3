# shellcheck shell=bash

# Completes a reference, a branch, or else an option. $2 is what readline will replace: the text since the
# open quote, or since a break such as `@` or `:`. It may be more than the reference, or less.
_refinject() {
    local line=${COMP_LINE:0:COMP_POINT} previous=$3
    local fixed_length=$((${#line} - ${#2}))
    local reference settled start start_quote quote
    COMPREPLY=()
    _refinject_read_line
    if [[ $reference ]]; then
        _refinject_references "${1/#\~\//$HOME/}"
        return 0
    fi
    if [[ ${line##*[[:space:]]} == --diff=* ]]; then
        _refinject_branches "${line##*[[:space:]]}" "$2"
        return 0
    fi
    # `--format=json` is three words to bash.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    _refinject_options "$1" "$2" "$previous"
}

# Offers the branches and tags that finish the word $1, of which readline will replace the end, $2.
_refinject_branches() {
    local found quoted
    compopt +o bashdefault +o default 2>/dev/null
    while IFS= read -r found; do
        [[ $found == "$1"* ]] || continue
        printf -v quoted %q "${found:${#1}-${#2}}"
        COMPREPLY+=("$quoted")
    done < <(git for-each-ref --format='--diff=%(refname:short)' 2>/dev/null)
}

# Takes the quoting off `line`, expanding nothing, and sets:
#   reference    the last word's text from its last `@` that opens a reference
#   settled      the part of that which readline will not replace
#   start        where in `line` the rest begins
#   start_quote  the quote that is open there
#   quote        the quote that is open at the cursor
_refinject_read_line() {
    local at character next word=''
    reference='' quote=''
    for ((at = 0; ; at++)); do
        ((at <= fixed_length)) && settled=$reference start=$at start_quote=$quote
        ((at < ${#line})) || break
        character=${line:at:1} next=${line:at+1:1}
        # $'...' and a command within quotes have rules of their own, by which a name could be run.
        case $quote$character$next in
            \$\' | \"\$\( | \"\`*) reference='' && break ;;
        esac
        case $quote$character in
            \' | \") quote=$character && continue ;;
            \'\' | \"\") quote='' && continue ;;
            [[:space:]]) word='' reference='' && continue ;;
            \\) character=$next at=$((at + 1)) ;;
            \"\\) [[ $next != [^\$\`\"\\] ]] && character=$next at=$((at + 1)) ;;
        esac
        if [[ $character == @ && " $word" == *[[:space:]] && $reference != *\\\  ]]; then
            reference=@ settled='' start=$at start_quote=$quote
        elif [[ $reference ]]; then
            reference+=$character
        fi
        word+=$character
    done
}

# Offers what the command $1 finds for the line that was read.
_refinject_references() {
    local found quoted kept=${line:fixed_length:start-fixed_length}
    # Neither host names nor file names stand in for no match. bash 3 has no compopt.
    compopt +o bashdefault +o default 2>/dev/null
    while IFS= read -r found; do
        [[ $found == "$settled"* ]] || continue
        # The second Tab only lists.
        [[ ${COMP_TYPE-} == 63 ]] && COMPREPLY+=("$found") && continue
        _refinject_quote "${found:${#settled}}"
        [[ $quote ]] || quoted+=$start_quote
        # readline takes a quote at the front for the one that is already there.
        [[ $quote && ! $kept && $quoted == "$quote"* ]] && quoted=$quote$quoted
        COMPREPLY+=("$kept$quoted")
    done < <("$1" --complete "$reference" 2>/dev/null </dev/null)

    [[ ${#COMPREPLY[@]} == 1 && ${COMP_TYPE-} != 63 ]] || return
    if [[ $quote ]]; then
        _refinject_leave_open
    elif [[ ${COMPREPLY[0]} == */"$start_quote" ]]; then
        compopt -o nospace 2>/dev/null || _refinject_leave_open
    fi
}

# After a lone match readline closes the quote, whatever the options. Of two matches it inserts
# what they share, and no more. menu-complete and insert-completions would insert the twin.
_refinject_leave_open() {
    [[ ${COMP_TYPE-} == 37 || ${COMP_TYPE-} == 42 ]] || COMPREPLY+=("${COMPREPLY[0]} ")
}

# Sets `quoted` to $1 as it must be written inside `start_quote`.
_refinject_quote() {
    local at character
    quoted=''
    for ((at = 0; at < ${#1}; at++)); do
        character=${1:at:1}
        case $start_quote$character in
            # These two have no escape inside their quote, so they step out of it.
            \'\' | \"!) quoted+=$start_quote\\$character$start_quote ;;
            \"[\$\`\"\\] | [][\ \!\"\$\&\'\(\)*\;\<\>?\\\`\{\|\}~]) quoted+=\\$character ;;
            *) quoted+=$character ;;
        esac
    done
}

_refinject_options() {
    local i cur prev opts cmd
    COMPREPLY=()
    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
        cur="$2"
    else
        cur="${COMP_WORDS[COMP_CWORD]}"
    fi
    prev="$3"
    cmd=""
    opts=""

    for i in "${COMP_WORDS[@]:0:COMP_CWORD}"
    do
        case "${cmd},${i}" in
            ",$1")
                cmd="refinject"
                ;;
            *)
                ;;
        esac
    done

    case "${cmd}" in
        refinject)
            opts="-a -f -b -n -q -v -d -h -V --auto --fit --follow --rerank --format --no-prompt --no-line-numbers --model --budget --max-file-size --dirs --context --no-ignore --encoding --urls --allow-private-host --timeout --root --add-dir --outside --exclude --untrusted --no-redact --escape-at --strict --dry-run --ledger --quiet --verbose --tokens --generate --complete --diff --help --version"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 1 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --rerank)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --format)
                    COMPREPLY=($(compgen -W "text markers json" -- "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -W "text markers json" -- "${cur}"))
                    return 0
                    ;;
                --model)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                --budget)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                -b)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                --max-file-size)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                --dirs)
                    COMPREPLY=($(compgen -W "tree outline contents" -- "${cur}"))
                    return 0
                    ;;
                --context)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                --encoding)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                --urls)
                    COMPREPLY=($(compgen -W "on off" -- "${cur}"))
                    return 0
                    ;;
                --allow-private-host)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --timeout)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                --root)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --add-dir)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --outside)
                    COMPREPLY=($(compgen -W "fail skip" -- "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ledger)
                    COMPREPLY=($(compgen -W "text json" -- "${cur}"))
                    return 0
                    ;;
                --tokens)
                    COMPREPLY=($(compgen -W "calibrated simple" -- "${cur}"))
                    return 0
                    ;;
                --generate)
                    COMPREPLY=($(compgen -W "man bash zsh fish powershell" -- "${cur}"))
                    return 0
                    ;;
                --complete)
                    COMPREPLY=("${cur}")
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o nospace
                    fi
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
    esac
}

if [[ "${BASH_VERSINFO[0]}" -eq 4 && "${BASH_VERSINFO[1]}" -ge 4 || "${BASH_VERSINFO[0]}" -gt 4 ]]; then
    complete -F _refinject -o nosort -o bashdefault -o default refinject
else
    complete -F _refinject -o bashdefault -o default refinject
fi
