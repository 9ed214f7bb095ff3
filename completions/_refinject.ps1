
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'refinject' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'refinject'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'refinject' {
            [CompletionResult]::new('--rerank', '--rerank', [CompletionResultType]::ParameterName, 'As --auto, with one question to a model about which code to read')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'The layout')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The layout')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'Add a "model" field to the request body (json only)')
            [CompletionResult]::new('-b', '-b', [CompletionResultType]::ParameterName, 'Most to inject: 200k characters, or as in 50ktok')
            [CompletionResult]::new('--budget', '--budget', [CompletionResultType]::ParameterName, 'Most to inject: 200k characters, or as in 50ktok')
            [CompletionResult]::new('--max-file-size', '--max-file-size', [CompletionResultType]::ParameterName, 'The file cap, in bytes')
            [CompletionResult]::new('--dirs', '--dirs', [CompletionResultType]::ParameterName, 'What a directory gives (default: tree, or contents with --auto, --fit or markers)')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Widen each line range by N lines, or with "def" to the definitions that hold it')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The encoding of files and piped material that have no byte-order mark (default: utf-8)')
            [CompletionResult]::new('--urls', '--urls', [CompletionResultType]::ParameterName, 'Whether to fetch URLs (default: on, or off with markers or --untrusted)')
            [CompletionResult]::new('--allow-private-host', '--allow-private-host', [CompletionResultType]::ParameterName, 'Let this private or loopback host be fetched (may be repeated)')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The time allowed for each URL (default: 10), and for --rerank (default: 120)')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The project root (default: the repository''s top, else the current directory)')
            [CompletionResult]::new('--add-dir', '--add-dir', [CompletionResultType]::ParameterName, 'Also allow references into DIR (may be repeated)')
            [CompletionResult]::new('--outside', '--outside', [CompletionResultType]::ParameterName, 'What a reference that leaves the project does')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Never inject what this gitignore pattern matches')
            [CompletionResult]::new('--ledger', '--ledger', [CompletionResultType]::ParameterName, 'How to write the ledger on stderr')
            [CompletionResult]::new('--tokens', '--tokens', [CompletionResultType]::ParameterName, 'How to estimate tokens')
            [CompletionResult]::new('--generate', '--generate', [CompletionResultType]::ParameterName, 'Print the manual or a completion script')
            [CompletionResult]::new('--complete', '--complete', [CompletionResultType]::ParameterName, 'Print the references that start like WORD, for the completion scripts')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Work out what the prompt needs, and stop there')
            [CompletionResult]::new('--auto', '--auto', [CompletionResultType]::ParameterName, 'Work out what the prompt needs, and stop there')
            [CompletionResult]::new('--fit', '--fit', [CompletionResultType]::ParameterName, 'Choose what goes in by the prompt''s words, and shorten rather than refuse')
            [CompletionResult]::new('--follow', '--follow', [CompletionResultType]::ParameterName, 'Add the code that a diff, an error or a list of hits points at')
            [CompletionResult]::new('--no-prompt', '--no-prompt', [CompletionResultType]::ParameterName, 'Write only the injection, for a system prompt or a fragment file')
            [CompletionResult]::new('--no-line-numbers', '--no-line-numbers', [CompletionResultType]::ParameterName, 'Write files without line numbers')
            [CompletionResult]::new('--no-ignore', '--no-ignore', [CompletionResultType]::ParameterName, 'Let sweeps include git-ignored files and lock files')
            [CompletionResult]::new('--untrusted', '--untrusted', [CompletionResultType]::ParameterName, 'A stranger wrote the prompt')
            [CompletionResult]::new('--no-redact', '--no-redact', [CompletionResultType]::ParameterName, 'Leave credentials in swept files and piped material')
            [CompletionResult]::new('--escape-at', '--escape-at', [CompletionResultType]::ParameterName, 'Write every @ as \@, for a next tool that would expand references again')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 unless everything asked for went in whole')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Write the ledger only')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Write the ledger only')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Write no ledger unless the run fails')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Write no ledger unless the run fails')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'List every source in the ledger')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'List every source in the ledger')
            [CompletionResult]::new('-d', '-d', [CompletionResultType]::ParameterName, 'Add the uncommitted work, new files too; with REV, all since the branch left it')
            [CompletionResult]::new('--diff', '--diff', [CompletionResultType]::ParameterName, 'Add the uncommitted work, new files too; with REV, all since the branch left it')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
