
# Prints whole tokens: the words before the token's last reference, then each way to finish it.
function __refinject_references
    set -l token (commandline --current-token --cut-at-cursor | string collect)
    set -l text (string unescape -- "$token" | string collect)
    set -l reference (string match --regex -- '(?s)^(?:.*(?<!\\\\)\s)?\K@.*' "$text" | string collect)
    test -n "$reference"; or return
    set -l before (string sub --end -(string length -- $reference) -- $text | string collect)

    set -l program (commandline --current-process --tokenize)[1]
    string match --quiet -- '~/*' $program; and set program ~/(string sub --start 3 -- $program)
    type --query -- $program; or return
    set -l found ($program --complete $reference 2>/dev/null </dev/null)

    # After a lone match that is no directory, fish closes the quote. Of two matches it inserts
    # what they share, and no more. A space that stays in the token shows that a quote is open.
    if test (count $found) = 1; and not string match --quiet -- '*/' $found
        and test (printf '%s x' $token | read --local --null --tokenize --list words; count $words) = 1
        set --append found "$found "
    end
    # A prompt may have several lines, so the tokens are not parted by newlines.
    string join0 -- "$before"$found | string split0
end

complete -c refinject -n 'commandline -ct | string match -qr "(^[\"\']?|\s)@"' -f -a '(__refinject_references)'
complete -c refinject -l diff -f -a '(git for-each-ref --format="%(refname:short)" 2>/dev/null)'
