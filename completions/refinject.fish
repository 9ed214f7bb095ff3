complete -c refinject -l rerank -d 'As --auto, with one question to a model about which code to read' -r -f -a "(__fish_complete_command)"
complete -c refinject -s f -l format -d 'The layout' -r -f -a "text\t'Tagged blocks, then the prompt'
markers\t'Each reference replaced by its files, as Gemini relays do'
json\t'A chat-completions request body, with the injection as a message of its own'"
complete -c refinject -l model -d 'Add a "model" field to the request body (json only)' -r -f
complete -c refinject -s b -l budget -d 'Most to inject: 200k characters, or as in 50ktok' -r -f
complete -c refinject -l max-file-size -d 'The file cap, in bytes' -r -f
complete -c refinject -l dirs -d 'What a directory gives (default: tree, or contents with --auto, --fit or markers)' -r -f -a "tree\t'A listing of the names in it'
outline\t'The listing, then the outline of each file that has one'
contents\t'Every file in it'"
complete -c refinject -l context -d 'Widen each line range by N lines, or with "def" to the definitions that hold it' -r -f
complete -c refinject -l encoding -d 'The encoding of files and piped material that have no byte-order mark (default: utf-8)' -r -f
complete -c refinject -l urls -d 'Whether to fetch URLs (default: on, or off with markers or --untrusted)' -r -f -a "on\t''
off\t''"
complete -c refinject -l allow-private-host -d 'Let this private or loopback host be fetched (may be repeated)' -r -f -a "(__fish_print_hostnames)"
complete -c refinject -l timeout -d 'The time allowed for each URL (default: 10), and for --rerank (default: 120)' -r -f
complete -c refinject -l root -d 'The project root (default: the repository\'s top, else the current directory)' -r -f -a "(__fish_complete_directories)"
complete -c refinject -l add-dir -d 'Also allow references into DIR (may be repeated)' -r -f -a "(__fish_complete_directories)"
complete -c refinject -l outside -d 'What a reference that leaves the project does' -r -f -a "fail\t'The run ends with exit status 3'
skip\t'It is left as prose, and the ledger says so'"
complete -c refinject -l exclude -d 'Never inject what this gitignore pattern matches' -r -F
complete -c refinject -l ledger -d 'How to write the ledger on stderr' -r -f -a "text\t'Lines for people'
json\t'One object that lists every source'"
complete -c refinject -l tokens -d 'How to estimate tokens' -r -f -a "calibrated\t'Fitted to the o200k tokenizer'
simple\t'One token a CJK character, and one for every four others'"
complete -c refinject -l generate -d 'Print the manual or a completion script' -r -f -a "man\t''
bash\t''
zsh\t''
fish\t''
powershell\t''"
complete -c refinject -l complete -d 'Print the references that start like WORD, for the completion scripts' -r -f
complete -c refinject -s a -l auto -d 'Work out what the prompt needs, and stop there'
complete -c refinject -l fit -d 'Choose what goes in by the prompt\'s words, and shorten rather than refuse'
complete -c refinject -l follow -d 'Add the code that a diff, an error or a list of hits points at'
complete -c refinject -l no-prompt -d 'Write only the injection, for a system prompt or a fragment file'
complete -c refinject -l no-line-numbers -d 'Write files without line numbers'
complete -c refinject -l no-ignore -d 'Let sweeps include git-ignored files and lock files'
complete -c refinject -l untrusted -d 'A stranger wrote the prompt'
complete -c refinject -l no-redact -d 'Leave credentials in swept files and piped material'
complete -c refinject -l escape-at -d 'Write every @ as \\@, for a next tool that would expand references again'
complete -c refinject -l strict -d 'Exit 1 unless everything asked for went in whole'
complete -c refinject -s n -l dry-run -d 'Write the ledger only'
complete -c refinject -s q -l quiet -d 'Write no ledger unless the run fails'
complete -c refinject -s v -l verbose -d 'List every source in the ledger'
complete -c refinject -s d -l diff -d 'Add the uncommitted work, new files too; with REV, all since the branch left it'
complete -c refinject -s h -l help -d 'Print help (see more with \'--help\')'
complete -c refinject -s V -l version -d 'Print version'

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
